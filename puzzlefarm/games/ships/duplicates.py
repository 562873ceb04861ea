"""Finds a puzzle's twins, which are its rotations and reflections. Ships' ends turn with the board."""

from collections.abc import Iterator

from puzzlefarm.games.ships.model import BOTTOM_END, LEFT_END, RIGHT_END, TOP_END, Counts, Puzzle, Solution
from puzzlefarm.kit.motions import SQUARE_MOTIONS, Motion, motions_of
from puzzlefarm.kit.rows import Rows


def _turned_ends(motion: Motion) -> dict[int, int]:
    level, upright = LEFT_END + RIGHT_END, TOP_END + BOTTOM_END
    new_level, new_upright = (upright, level) if motion.transposes else (level, upright)
    return str.maketrans(
        level + upright,
        new_level[:: -1 if motion.flips_columns else 1] + new_upright[:: -1 if motion.flips_rows else 1],
    )


TURNED_ENDS = {motion: _turned_ends(motion) for motion in SQUARE_MOTIONS}
"""For each motion, a `str.translate` table that turns the symbols of ships' ends."""


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    for motion in motions_of(puzzle.height, puzzle.width):
        rows, cols = _counts(puzzle, motion)
        yield Puzzle(rows=rows, cols=cols, fleet=puzzle.fleet, given=_given(puzzle, motion))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """Return a key that is the same for all twins of the puzzle."""
    counts = {motion: _counts(puzzle, motion) for motion in motions_of(puzzle.height, puzzle.width)}
    least = min(counts.values())
    given = min([_given(puzzle, motion) for motion, moved in counts.items() if moved == least])
    return bytes([puzzle.height, puzzle.width, *least[0], *least[1], *puzzle.fleet]) + "".join(given).encode()


def _counts(puzzle: Puzzle, motion: Motion) -> tuple[Counts, Counts]:
    rows = puzzle.rows[::-1] if motion.flips_rows else puzzle.rows
    cols = puzzle.cols[::-1] if motion.flips_columns else puzzle.cols
    return (cols, rows) if motion.transposes else (rows, cols)


def _given(puzzle: Puzzle, motion: Motion) -> Rows:
    return tuple("/".join(motion.of_rows(puzzle.given)).translate(TURNED_ENDS[motion]).split("/"))
