from puzzlefarm.games.lines import game
from puzzlefarm.games.lines.model import Solution
from puzzlefarm.rendering import as_svg, as_text
from tests.puzzlefarm.games.lines.puzzles import ACROSS_A_HOLE


def test_text_shows_heads_gaps_and_the_shape():
    assert as_text(game.draw(ACROSS_A_HOLE, None)).splitlines()[1:3] == ["│ ╶─▶   ╷ │", "│ ╶─▶ · ▼ │"]


def test_a_solution_numbers_the_tails_in_its_order():
    text = as_text(game.draw(ACROSS_A_HOLE, Solution(order=(1, 2, 0))))
    assert text.splitlines()[1:3] == ["│ 3─▶   1 │", "│ 2─▶ · ▼ │"]


def test_claimed_lines_that_are_not_there_are_left_out():
    drawn = game.draw(ACROSS_A_HOLE, Solution(order=(-1, 10**30)))
    assert as_svg([("", drawn)]) == as_svg([("", game.draw(ACROSS_A_HOLE, None))])
