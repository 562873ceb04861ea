import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.games.lines import game
from puzzlefarm.games.lines.shapes import SHAPE_NAMES, shape_of, squares_of
from puzzlefarm.kit.cells import beside
from puzzlefarm.kit.connectivity import pieces
from tests.puzzlefarm.games.lines import plain
from tests.puzzlefarm.games.lines.puzzles import RECIPES, RULES, check, made, puzzle, recipe

PLAN = {"easy": (8, 5, 3), "medium": (12, 8, 5), "hard": (16, 12, 8), "expert": (20, 16, 12)}


@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_agrees_and_the_recipe_is_met(name):
    (side, longest, depth), shapes, lengths = PLAN[name], set(), []
    for seed in range(50):
        record = maker_for("lines", name).record(seed)
        one, own = record.puzzle, list(map(len, record.puzzle["lines"]))
        assert plain.is_well_formed(one)
        assert plain.clears(one, record.solution["order"])
        assert len(plain.waves(one)) == record.grade["depth"] >= depth
        assert (len(one["shape"]), len(one["shape"][0]), record.grade["level"]) == (side, side, name)
        assert 10 * sum(own) >= 9 * "".join(one["shape"]).count(".")
        assert one["lines"] == sorted(one["lines"])
        shapes.add(tuple(one["shape"]))
        lengths += own
    assert len(shapes) == len(SHAPE_NAMES)
    assert set(lengths) | {2} == set(range(2, longest + 1))
    assert 50 * lengths.count(2) < len(lengths)


@pytest.mark.parametrize("shape", SHAPE_NAMES)
@pytest.mark.parametrize(("height", "width"), [(6, 6), (9, 21), (30, 30)])
def test_every_shape_is_one_piece_and_can_be_filled_at_other_sizes(shape, height, width):
    record = maker_for("lines", "easy", None, {"shape": shape, "height": height, "width": width}).record(0)
    rows = shape_of(shape, height, width)
    assert record.puzzle["shape"] == list(rows)
    assert len(pieces(squares_of(rows), beside)) == 1


def test_a_depth_out_of_reach_ends_at_the_last_try():
    one = made(min_depth=30, max_tries=40)
    assert (one.puzzle, sum(one.rejections.values())) == (None, 40)
    assert max(one.rejections, key=one.rejections.get) == "too-shallow"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"min_depth": 33}, "66 squares or more"),
        ({"max_free": 0}, "must be free"),
        ({"max_length": 2}, "cannot bend"),
        ({"max_length": 2, "min_bent": 0, "height": 3, "width": 3, "shape": "rectangle"}, "cannot cover"),
    ],
)
def test_an_impossible_recipe_is_refused_at_once(changes, cause):
    assert cause in game.impossible(recipe(**changes), RULES)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, "None"),
        ({"height": 9}, "not 9×12"),
        ({"shape": "ring"}, "not the ring"),
        ({"max_length": 4}, "max_length is 4"),
        ({"min_depth": 30}, "min_depth is 30"),
        ({"max_free": 1}, "free at the start"),
        ({"min_bent": 100}, "lines bend"),
    ],
)
def test_off_recipe_names_the_missed_bound_for_every_twin(changes, cause):
    for twin in game.twins(made("medium").puzzle):
        assert cause in str(game.off_recipe(recipe("medium", **changes), twin, check(twin)))


def test_sparse_and_one_sided_puzzles_are_off_recipe():
    one = puzzle(" ".join(["." * 8] * 8), *([[row, 0], [row, 1]] for row in range(8)))
    assert "cover 16 of 64" in game.off_recipe(recipe(), one, check(one))
    loose = recipe(min_cover=0, min_depth=1, min_bent=0, max_free=100)
    assert "all four ways" in game.off_recipe(loose, one, check(one))
