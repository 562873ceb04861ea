import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.games.ships import game
from tests.puzzlefarm.games.ships import plain
from tests.puzzlefarm.games.ships.puzzles import RECIPES, RULES, check, made, puzzle, recipe

LOOKAHEADS = {"easy": range(1), "medium": range(1), "hard": range(1, 3), "expert": range(3, 256)}


@pytest.mark.parametrize(("name", "seeds"), [("easy", 40), ("medium", 30), ("hard", 20), ("expert", 6)])
def test_the_plain_checker_agrees_on_the_solution_and_the_basic_tier(name, seeds):
    for seed in range(seeds):
        one = made(name, seed)
        assert plain.solutions(one.puzzle) == [one.solution.grid]
        assert plain.basics_finish(one.puzzle) == (name == "easy")
        assert check(one.puzzle).grade["lookaheads"] in LOOKAHEADS[name]


@pytest.mark.parametrize(("name", "allowed"), [("medium", RECIPES[:2]), ("expert", RECIPES)])
def test_no_given_square_is_spare(name, allowed):
    for seed in range(20):
        one = made(name, seed).puzzle
        text = " ".join(one.given)
        for place in (place for place, symbol in enumerate(text) if symbol not in ". "):
            grade = check(puzzle(one.rows, one.cols, one.fleet, f"{text[:place]}.{text[place + 1 :]}")).grade
            assert grade is None or grade["level"] not in allowed


def test_where_logic_sticks_a_piece_is_revealed():
    given = "".join(row for seed in range(50) for row in made("easy", seed, revealed=0).puzzle.given)
    assert set(given) == set(".o<>^v+")


def test_puzzles_face_every_way():
    puzzles = [made("hard", seed).puzzle for seed in range(200)]
    assert 70 < sum(one.rows < one.rows[::-1] for one in puzzles) < 130
    assert 70 < sum(one.rows < one.cols for one in puzzles) < 130


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize(("height", "width"), [(7, 13), (11, 11), (16, 9), (15, 15)])
def test_recipes_take_other_sizes(name, height, width):
    changes = {"height": height, "width": width, "fleet": [5, 4, 3, 3, 2, 2, 2, 1, 1, 1]}
    maker = maker_for("ships", name, None, changes)
    assert all(maker.make(seed).sound.record.grade["level"] == name for seed in range(5))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fleet": (7,)}, "length 7 does not fit"),
        ({"fleet": (6, 6, 6, 1)}, "unless ships touch"),
        ({"fleet": (1,) * 10}, "unless ships touch"),
        ({"revealed": 36}, "nothing to find"),
        ({"fleet": (3,), "level": "hard"}, "is easy"),
        ({"revealed": 34, "level": "medium"}, "is easy"),
    ],
)
def test_impossible_recipes_are_refused(changes, cause):
    assert cause in game.impossible(recipe(**changes), RULES)


def test_a_hopeless_recipe_ends_with_an_outcome_for_each_try():
    one = made("expert", height=3, width=3, fleet=(2, 1), max_tries=50)
    assert one.puzzle is None
    assert set(one.rejections) == {"no-room", "too-easy"}
    assert sum(one.rejections.values()) == 50


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"width": 7}, "not 6×7"),
        ({"fleet": (1,)}, "fleet"),
        ({"level": "hard"}, "easy"),
        ({"revealed": 30}, "30"),
    ],
)
def test_a_puzzle_of_another_recipe_is_refused_with_the_cause(changes, cause):
    one = made().puzzle
    assert all(game.off_recipe(recipe(), twin, check(twin)) is None for twin in game.twins(one))
    assert cause in game.off_recipe(recipe(**changes), one, check(one))
