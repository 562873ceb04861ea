from puzzlefarm.games.bridges import game
from puzzlefarm.rendering import as_svg, as_text
from tests.puzzlefarm.games.bridges.puzzles import RING, check, position, puzzle, solution

CORNER = puzzle("3.2 ... 1..")


def test_text_tells_single_bridges_from_double():
    text = as_text(game.draw(CORNER, check(CORNER).solution))
    assert "3═══2" in text
    assert "│ │ · · │" in text


def test_a_puzzle_alone_shows_no_bridge():
    assert "3 · 2" in as_text(game.draw(CORNER, None))


def test_bridges_between_islands_that_share_a_side_are_also_written_out():
    one = puzzle("22")
    assert "[0, 0] and [0, 1]: 2" in as_text(game.draw(one, check(one).solution))


def test_claimed_bridges_that_cannot_be_drawn_are_left_out():
    claim = solution([[[0, 0], [0, 10**30], 1], [[0, 2], [2, 0], 2], [[0, 0], [0, 0], 1]])
    assert as_svg([("", game.draw(CORNER, claim))]) == as_svg([("", game.draw(CORNER, None))])


def test_a_position_shows_its_bridges_and_limits():
    marked = position([[[0, 0], [0, 2], 1]], [[[0, 0], [2, 0], 0], [[2, 0], [2, 2], 1]])
    lines = as_text(game.draw_position(puzzle(RING), marked)).splitlines()
    assert lines[1:4] == ["│ 2───2 │", "│ × · · │", "│ 2 ≤ 2 │"]


def test_a_limit_with_no_square_of_its_own_is_written_out():
    marked = position([[[1, 0], [1, 2], 1]], [[[0, 1], [2, 1], 0]])
    assert game.draw_position(puzzle(".1. 1.1 .1."), marked).notes == [
        "Marked: no bridge between row 1 column 2 and row 3 column 2."
    ]
