import pytest

import puzzlefarm
from tests.puzzlefarm.games.slidesmith import plain
from tests.puzzlefarm.games.slidesmith.puzzles import RECIPES

WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@pytest.mark.parametrize("name", RECIPES)
def test_steps_play_a_run_at_par_and_say_what_each_tap_does(name):
    for seed in range(3):
        record = puzzlefarm.generate("slidesmith", name, seed)
        solved, run = puzzlefarm.solve(record), record.puzzle
        assert (solved.solved, len(solved.steps)) == (True, run["par"])
        assert plain.solves(run, solved.steps[-1]["position"]["taps"])
        board = "".join(run["board"])
        for step in solved.steps:
            (move,), slide = step["moves"], step["values"]["slide"]["values"]
            (row, column), (down, right) = move["cell"], WAYS[slide["way"]["message"]]
            count = slide.get("count", 1)
            assert slide["tile"]["message"] == f"tile-{board[5 * row + column]}"
            assert board[5 * (row + count * down) + column + count * right] == "."
            board = plain.moves(board, plain.walls_of(run))[row, column]
            is_made = plain.matches(board, run["patterns"][move["value"] - 1])
            assert bool(is_made) == (step["message"] == "makes-pattern")
