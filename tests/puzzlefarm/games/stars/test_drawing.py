from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.model import Solution
from puzzlefarm.picture import Barrier, Fill, Label
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.stars.puzzles import board, generated


def marks(puzzle, kind):
    return [mark for mark in game.draw(puzzle, None).panels[0].marks if isinstance(mark, kind)]


def test_stars_are_drawn_unless_they_are_off_the_board():
    claimed = Solution(stars=((0, 1), (1, 3), (9, 9), (-1, 0)))
    assert as_text(game.draw(board("AABB AABB CCDD CCDD"), claimed)).count("★") == 2


def test_only_a_disconnected_region_shows_its_letter():
    assert [mark.text for mark in marks(board("ABBA CBBD CCDD CCDD"), Label)] == ["A", "A"]


def test_borders_part_regions_of_different_tints():
    assert len(marks(board("AABB AABB CCDD CCDD"), Barrier)) == 8
    for sound in generated("hard", 3, size=16):
        tints = {mark.cell: mark.tone for mark in marks(sound.puzzle, Fill)}
        assert all(tints[one.wall[0]] != tints[one.wall[1]] for one in marks(sound.puzzle, Barrier))
