from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Solution
from puzzlefarm.rendering import as_text
from tests.puzzlefarm.games.trail.puzzles import SNAKE, SNAKE_PATH


def test_text_shows_the_walls_and_only_a_given_path():
    bare, solved = (as_text(game.draw(SNAKE, one)) for one in (None, Solution(path=SNAKE_PATH)))
    assert "━" in bare
    assert "1─" not in bare
    assert "1─" in solved


def test_a_claimed_path_is_drawn_up_to_where_it_jumps_or_leaves_the_board():
    start = SNAKE_PATH[:3]
    for stray in ((0, 3), (2, 2), (10**30, 0)):
        assert game.draw(SNAKE, Solution(path=(*start, stray))) == game.draw(SNAKE, Solution(path=start))
