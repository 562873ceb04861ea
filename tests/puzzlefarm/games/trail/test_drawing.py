from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Position, Solution
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.trail.puzzles import SNAKE, SNAKE_PATH


def test_text_shows_the_walls_and_only_a_given_path():
    bare, solved = (as_text(game.draw(SNAKE, one)) for one in (None, Solution(path=SNAKE_PATH)))
    assert "━" in bare
    assert "1─" not in bare
    assert "1─" in solved


def test_a_position_shows_its_path_its_other_links_and_what_is_ruled_out():
    position = Position(
        path=SNAKE_PATH[:2], links=(SNAKE_PATH[5:7], SNAKE_PATH[6:8]), ruled_out=(((0, 1), (1, 1)),)
    )
    text = as_text(game.draw_position(SNAKE, position))
    assert "1───╴" in text
    assert "╰───╴" in text
    assert text.count("━") == 2 * as_text(game.draw(SNAKE, None)).count("━")


def test_a_claimed_path_is_drawn_up_to_where_it_jumps_or_leaves_the_board():
    start = SNAKE_PATH[:3]
    for stray in ((0, 3), (2, 2), (10**30, 0)):
        assert game.draw(SNAKE, Solution(path=(*start, stray))) == game.draw(SNAKE, Solution(path=start))
