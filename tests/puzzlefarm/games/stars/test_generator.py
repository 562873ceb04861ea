import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.bounds import off_recipe
from puzzlefarm.games.stars.model import Recipe
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.puzzles import RECIPES, TWO_STAR_RECIPES, board, check, generated, maker


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_agrees(name):
    for sound in generated(name, 12 if name == "expert" else 25):
        rows, grade = sound.puzzle.regions, sound.record.grade
        assert list(plain.solutions(rows)) == [sound.solution.stars]
        assert plain.finishes(rows, with_groups=True)
        assert plain.finishes(rows, with_groups=False) == (grade["group"] == 0)
        assert name == "hard" or (grade["group"] >= 2) == (name == "expert")
        assert grade["level"] == name
        regions = plain.units(rows)[2]
        assert all(map(plain.is_connected, regions))
        assert [len(one) for one in regions].count(1) <= (name == "easy")
        assert max(map(len, regions)) <= len(rows) ** 2 / 3


@pytest.mark.parametrize("size", range(4, 17))
def test_every_size_gives_puzzles(size):
    assert [sound.puzzle.side for sound in generated("hard", 3, size=size)] == [size] * 3


@pytest.mark.slow
@pytest.mark.parametrize("name", TWO_STAR_RECIPES)
def test_the_plain_checker_agrees_on_two_stars(name):
    for sound in generated(name, 6):
        assert sound.record.grade["level"] == name.removeprefix("two-")
        assert all(map(plain.is_connected, plain.units(sound.puzzle.regions)[2]))
    for sound in generated(name, 6)[:2]:
        assert list(plain.solutions(sound.puzzle.regions, 2)) == [sound.solution.stars]


@pytest.mark.parametrize(("size", "stars"), [(7, 1), (8, 2), (9, 2), (12, 2), (12, 3), (13, 3), (16, 4)])
def test_any_recipe_takes_a_number_of_stars(size, stars):
    for name in "medium", "two-easy":
        [sound] = generated(name, 1, size=size, stars=stars)
        assert (sound.puzzle.stars, len(sound.solution.stars)) == (stars, size * stars)


@pytest.mark.parametrize(("beyond", "hardest"), [("counting", "squeeze band-count"), ("what-if", "what-if")])
def test_one_star_boards_can_need_more_than_groups(beyond, hardest):
    for sound in generated("hard", 2, beyond_groups=beyond):
        assert list(plain.solutions(sound.puzzle.regions)) == [sound.solution.stars]
        assert not plain.finishes(sound.puzzle.regions, with_groups=True)
        assert sound.record.grade["hardest"] in hardest.split()
        assert sound.record.grade["level"] == "expert"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"max_share": 16}, "at least 17"),
        ({"stars": 2}, "2 stars do not fit unless it is at least 8"),
        ({"beyond_groups": "what-if"}, "groups is never"),
    ],
)
def test_an_impossible_recipe_is_refused(changes, cause):
    with pytest.raises(BadInput, match=cause):
        maker("easy", **changes)


def test_a_hopeless_recipe_accounts_for_every_try():
    output = maker("expert", size=4, max_tries=30).make(0)
    assert output.sound is None
    assert sum(output.rejections.values()) == 30


@pytest.mark.parametrize(
    ("rows", "changes", "hardest", "cause"),
    [
        ("AABB AABB CCDD CCDD", {"size": 5}, "last-square", "not 5×5"),
        ("AABB AABB CCDD CCDD", {"groups": "never"}, "line-group", "it needs"),
        ("AABB AABB CCDD CCDD", {"groups": "needed"}, "last-square", "does not need"),
        ("AABB AABB CCDD CCDD", {}, "what-if", "it needs a what-if"),
        ("AABB AABB CCDD CCDD", {"beyond_groups": "counting"}, "line-group", "does not need counting"),
        ("AABB AABB CCDD CCDD", {"stars": 2}, "last-square", "is 1, not 2"),
        ("ABBB CCBB CCDD CDDD", {}, "last-square", "single square"),
        ("AABB AABB AADD CCDD", {}, "last-square", "6 squares"),
        ("AAAB BBBA CCDD CCDD", {}, "last-square", "pieces"),
    ],
)
def test_a_board_outside_its_recipe_is_reported_with_the_reason(rows, changes, hardest, cause):
    assert cause in off_recipe(Recipe(**{"size": 4} | changes), board(rows), None, {"hardest": hardest})


@pytest.mark.parametrize("name", RECIPES)
def test_twins_keep_to_the_recipe(name):
    for twin in game.twins(generated(name, 25)[0].puzzle):
        assert game.off_recipe(maker(name).recipe, twin, check(twin)) is None
