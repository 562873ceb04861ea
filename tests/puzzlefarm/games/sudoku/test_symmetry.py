"""Symmetric recipes: what they make, what is refused, and how they are asked for."""

from itertools import permutations, product
from math import isqrt
from random import Random

import pytest

from puzzlefarm.engine.maker import maker_for, rebuild
from puzzlefarm.errors import BadInput
from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.geometry import units_of
from puzzlefarm.games.sudoku.model import Rules
from puzzlefarm.games.sudoku.symmetry import orbits_of
from puzzlefarm.recipes import filtered_name
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from tests.publishing.studio import Studio, chapter
from tests.puzzlefarm.games.bounded_features import bounded_features
from tests.puzzlefarm.games.making import recipe_of
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import RECIPES, check, made, text_of

IMAGES = {
    "half-turn": lambda row, column, last: (last - row, last - column),
    "quarter-turn": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}


def has(symmetry, grid):
    text = "".join(grid)
    side = isqrt(len(text))
    cells = {divmod(place, side) for place, letter in enumerate(text) if letter != "."}
    return {IMAGES[symmetry](*cell, side - 1) for cell in cells} == cells


def clues_in(text):
    return len(text) - text.count(".")


def allows(symmetry, side, clues):
    if symmetry == "quarter-turn":
        return clues % 4 <= side % 2
    return symmetry == "diagonal" or clues % 2 <= side % 2


@pytest.mark.parametrize("symmetry", IMAGES)
def test_every_seed_of_a_built_in_recipe_gives_a_symmetric_grid_of_its_level(symmetry):
    for name in RECIPES:
        if (name, symmetry) != ("easy", "quarter-turn"):
            maker = maker_for("sudoku", name, changes={"symmetry": symmetry})
            for record in map(maker.record, range(6)):
                assert has(symmetry, record.puzzle["grid"])
                assert record.grade["level"] == name


@pytest.mark.slow
@pytest.mark.parametrize("symmetry", IMAGES)
def test_the_plain_checker_agrees_with_random_recipes_of_every_size_and_tier(symmetry):
    random = Random(symmetry)
    tiers = {"singles": "singles", "pairs": "pairs", "patterns": "patterns", "chains": "more"}
    for side, needs in [(4, "singles"), *product((6, 9), tiers)]:
        fewest = random.randint(*{4: (4, 9), 6: (10, 12), 9: (27, 34)}[side])
        values = {"size": side, "needs": needs, "min_clues": fewest, "max_clues": fewest + 3}
        one = made("easy", random.getrandbits(63), symmetry=symmetry, **values)
        grid = text_of(one.puzzle)
        assert has(symmetry, grid)
        assert fewest <= clues_in(grid) <= fewest + 3
        assert plain.solutions(grid) == [text_of(one.solution)]
        assert plain.tier_needed(grid) == tiers[needs]


@pytest.mark.parametrize("symmetry", IMAGES)
@pytest.mark.parametrize(("side", "fewest"), [(4, 4), (6, 10), (9, 25)])
def test_each_exact_number_of_clues_is_made_if_orbits_add_up_to_it_and_else_refused(symmetry, side, fewest):
    for clues in range(fewest, side * side):
        values = {"size": side, "min_clues": clues, "max_clues": clues, "symmetry": symmetry}
        is_refused = bool(game.impossible(recipe_of(game, **values), Rules()))
        assert is_refused != allows(symmetry, side, clues)
        if not is_refused:
            grid = text_of(made(**values).puzzle)
            assert (clues_in(grid), has(symmetry, grid)) == (clues, True)


def test_a_range_gives_each_number_of_clues_that_the_symmetry_allows():
    values = {"size": 9, "min_clues": 34, "max_clues": 42, "symmetry": "quarter-turn"}
    assert {clues_in(text_of(made("easy", seed, **values).puzzle)) for seed in range(40)} == {36, 37, 40, 41}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("easy+symmetry=quarter-turn", "6×6 grid of quarter-turn symmetry can have 16 or 20 clues"),
        ("hard+symmetry=quarter-turn+min_clues=30", "Set min_clues to 29, or max_clues to 32"),
        ("easy+symmetry=mirror+max_clues=17", "can have 16 or 18 clues"),
        ("easy+symmetry=quarter-turn+min_clues=33+max_clues=36", "has at most 32"),
        ("easy+symmetry=half-turn+min_clues=0+max_clues=7", "at least 8 clues"),
        ("hard+symmetry=diagonal+size=4+min_clues=0", "never needs more than singles"),
        ("hard+symmetry=spiral", "'half-turn', 'quarter-turn', 'mirror' or 'diagonal'"),
        (filtered_name("hard+symmetry=half-turn", ["symmetry=mirror"]), "from half-turn to quarter-turn"),
        (filtered_name("hard+symmetry=quarter-turn", ["clues>=30"]), "from 28 to 29"),
    ],
)
def test_an_impossible_symmetric_recipe_is_refused_with_its_reason(name, cause):
    with pytest.raises(BadInput, match=cause):
        maker_for("sudoku", name)


@pytest.mark.slow
def test_singles_solve_every_symmetric_grid_of_four_rows():
    """This is the proof behind a refusal. Any other solution is one of these with its digits renamed."""
    lines = ["".join(line) for line in permutations("1234")]
    grids = ("1234" + "".join(rest) for rest in product(lines, repeat=3))
    solutions = [grid for grid in grids if all(len({grid[one] for one in unit}) == 4 for unit in units_of(4))]
    assert len(solutions) == 288 / 24
    hardest = set()
    for symmetry in IMAGES:
        for chosen in product(*(((), orbit) for orbit in orbits_of(4, symmetry))):
            places = {place for orbit in chosen for place in orbit}
            for solution in solutions:
                found = check("".join(one if place in places else "." for place, one in enumerate(solution)))
                if found.solutions == 1:
                    hardest.add(found.grade["hardest"])
    assert "hidden-single" in hardest
    assert hardest <= {"hidden-single", "naked-single"}


def test_a_hopeless_symmetric_recipe_ends_with_an_outcome_for_each_try():
    one = made("expert", min_clues=17, max_clues=17, max_tries=5, symmetry="half-turn")
    assert (one.puzzle, one.rejections) == (None, {"too-many-clues": 5})


@pytest.mark.parametrize("symmetry", IMAGES)
def test_a_grid_or_its_twin_is_off_the_recipe_just_when_it_lacks_the_symmetry(symmetry):
    recipe, causes = recipe_of(game, "hard", symmetry=symmetry), set()
    for other in ("none", *IMAGES):
        for twin in game.twins(made("hard", symmetry=other).puzzle):
            cause = game.off_recipe(recipe, twin, check(text_of(twin)))
            assert (cause is None) == has(symmetry, twin.grid)
            causes.add(cause)
    assert causes == {None, f"its clues lack {symmetry} symmetry"}


@pytest.mark.parametrize("symmetry", IMAGES)
def test_the_features_keep_their_bounds(symmetry):
    found = list(bounded_features(game, "medium", 20, symmetry=symmetry))
    assert symmetry in {one["symmetry"] for one in found}


def test_a_recipe_inherits_its_symmetry_and_a_share_code_carries_it():
    tables = {
        "paper": {"extends": "hard", "symmetry": "half-turn"},
        "sunday": {"extends": "paper", "needs": "chains"},
        "bare": {"size": 6, "max_clues": 20, "symmetry": "half-turn"},
    }
    for name in tables:
        record = maker_for("sudoku", name, Settings(recipes={"sudoku": tables})).record(1)
        assert has("half-turn", record.puzzle["grid"])
        assert rebuild(record.share) == record


def test_no_symmetry_is_the_plain_recipe_and_is_never_stored():
    assert maker_for("sudoku", "hard+symmetry=none").record(1) == maker_for("sudoku", "hard").record(1)
    varied = maker_for("sudoku", "hard+needs=pairs+symmetry=none").definition
    assert (varied.name, varied.changes) == ("hard+needs=pairs", {"needs": "pairs"})


def test_collections_keep_the_symmetry_where_puzzles_are_often_twins(bank):
    tiny = {"size": 4, "min_clues": 6, "max_clues": 6}
    tables = {"tiny": tiny, "mirrored": tiny | {"symmetry": "mirror"}}
    studio = Studio(bank, "sudoku", recipes={"sudoku": tables})
    studio.daily("tiny", days=60, name="plain")
    before = studio.daily("mirrored", days=20) + studio.ladder(chapter("One", 10, "mirrored"))
    vetoed = {before[3]["id"], before[25]["id"]}
    veto_puzzles(bank, studio.settings, sorted(vetoed))
    after = studio.records("daily") + studio.records("main")
    assert len({record["id"] for record in after} - vetoed) == 30
    assert all(has("mirror", record["puzzle"]["grid"]) for record in before + after)
