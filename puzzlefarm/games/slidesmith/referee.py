"""Replays taps by the rules, in plain Python. It checks players' moves and the kernels' solutions alike."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.games.slidesmith.grids import shows, wall_bits
from puzzlefarm.games.slidesmith.model import AREA, BLANK, CELLS, ROUNDS, SIDE, Puzzle, Solution, Taps
from puzzlefarm.kit.cells import Cell


class Played(NamedTuple):
    """One round, as far as it has been played. `before` and `after` are boards, as grids."""

    number: int
    before: str
    after: str
    moves: int
    finished: bool


def _slide(gap: int, tap: int) -> tuple[int, Callable[[str], Sequence[str]]]:
    """Return the bits of the walls that would block a tap, and a function that gives the letters after it."""
    step = 1 if gap // SIDE == tap // SIDE else SIDE
    line = range(gap, tap, step if tap > gap else -step)
    sources = list(range(AREA))
    for place in line:
        sources[place] = place + line.step
    sources[tap] = gap
    crossed = ((CELLS[place], CELLS[place + step]) for place in range(min(gap, tap), max(gap, tap), step))
    return wall_bits(crossed), itemgetter(*sources)


_SLIDES = [
    {
        cell: _slide(gap, tap)
        for tap, cell in enumerate(CELLS)
        if (cell[0] == gap // SIDE) != (cell[1] == gap % SIDE)
    }
    for gap in range(AREA)
]
"""For each place of the gap, the `_slide` of every other cell in its row or column."""


def replay(run: Puzzle, taps: Taps) -> Iterator[Played]:
    """Yield each round up to and including the first unfinished one. Raises `BadInput` for illegal taps."""
    board, walls = "".join(run.board), wall_bits(run.walls)
    for number, pattern in enumerate(run.patterns, 1):
        cells = taps[number - 1] if number <= len(taps) else ()
        before, board = board, _after(board, walls, cells, number)
        finished = shows(board, pattern)
        if not finished and any(taps[number:]):
            raise BadInput(f"Round {number} is not finished: its taps do not make its pattern.")
        yield Played(number, before, board, len(cells), finished)
        if not finished:
            return


def _after(board: str, walls: int, cells: Sequence[Cell], number: int) -> str:
    for count, cell in enumerate(cells, 1):
        gap = board.index(BLANK)
        slide = _SLIDES[gap].get(cell)
        if slide is None or slide[0] & walls:
            cause = _why_not(cell, CELLS[gap], in_line=slide is not None)
            raise BadInput(f"Round {number}, tap {count}: {quoted(list(cell))} {cause}.")
        board = "".join(slide[1](board))
    return board


def _why_not(cell: Cell, gap: Cell, in_line: bool) -> str:
    if in_line:
        return f"has a wall between it and the gap at {list(gap)}"
    if cell == gap:
        return "is the gap"
    return f"is not in the row or column of the gap at {list(gap)}" if cell in CELLS else "is off the board"


def flaws_of(run: Puzzle, claimed: Solution, par: int | None) -> Iterator[str]:
    """Yield what is wrong with a claimed solution.

    Taking fewer taps than par is allowed, because an extra move in one round can save two in another.
    """
    try:
        *_, last = replay(run, claimed.taps)
    except BadInput as error:
        yield str(error)
        return
    if not last.finished:
        yield f"Round {last.number} is not finished: its taps do not make its pattern."
    if len(claimed.taps) < ROUNDS:
        yield f"The solution has {len(claimed.taps)} lists of taps, not {ROUNDS}."
    if par is not None and (taps := sum(map(len, claimed.taps))) > par:
        yield f"The solution takes {taps} taps, and par is {par}."
