"""Fills a shape with lines by reverse construction, followed by greedy filling of the gaps.

The first lines are placed in the reverse of an order in which they can leave: each has a clear run when it is
placed. Later passes add blocked lines, stretch tails and cut lines to use up the gaps. Every change passes
the cycle test of boards.py, so the board can always be cleared.
"""

from typing import NamedTuple

from puzzlefarm.games.lines.boards import (
    BORDER,
    GAP,
    NOWHERE,
    STEPS,
    Board,
    Places,
    gaps_beside,
    heading,
    is_clear,
    is_open,
    lengthen,
    place_line,
    remove_line,
    reserve_runs,
    start_line,
)
from puzzlefarm.games.lines.model import MOST_SQUARES
from puzzlefarm.kit.draws import Draws, below, between, shuffle
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

_CLEAR, _BLOCKED, _EITHER = range(3)
"""The kinds of run that a pass can require of a new line."""
_SHORT = 3
"""The usual least length. A line of two squares is placed only when nothing else fills a gap."""
_PATH_SLOTS = MOST_SQUARES + 1
_MOST_NOISE, _GAP_COST = 100, 45
"""Weights in a tail's choice of its next square: the range of the noise, and the cost of each gap beside it.
"""


class Style(NamedTuple):
    """The parameters that shape the lines.

    `longest` and `bends` are the recipe's `max_length` and `bends`.
    """

    longest: int
    bends: int
    lead: int
    """The fewest gaps on the run of a line placed in the first pass. Later lines will block it there."""


@kernel
def fill_shape(board: Board, size: int, style: Style, draws: Draws) -> None:
    """Fill an empty shape of `size` squares."""
    short = min(_SHORT, style.longest)
    long = max(short, min(style.longest // 2, 2 * style.lead))
    shuffle(draws, board.squares, size)
    _add_lines(board, size, style, draws, _CLEAR, long)
    _add_lines(board, size, style, draws, _BLOCKED, long)
    _add_lines(board, size, style, draws, _EITHER, long)
    _stretch_tails(board, style, draws)
    _add_lines(board, size, style, draws, _BLOCKED, short)
    _add_lines(board, size, style, draws, _EITHER, short)
    _absorb_gaps(board, size, style, draws)
    _add_lines(board, size, style, draws, _BLOCKED, 2)
    _reverse_free_lines(board)
    _stretch_tails(board, style, draws)


@kernel
def _add_lines(board: Board, size: int, style: Style, draws: Draws, run: int, least: int) -> None:
    """Try each gap as the head of a new line that has at least `least` squares and this kind of run."""
    path = slots(_PATH_SLOTS, 0)
    for index in range(size):
        head = board.squares[index]
        if board.owner[head] != GAP:
            continue
        first = below(draws, 4)
        for turn in range(4):
            step, line = STEPS[(first + turn) & 3], board.lines[0]
            if board.owner[head - step] != GAP or not _run_suits(board, head, step, run, style.lead):
                continue
            start_line(board, line, head)
            lengthen(board, line, head - step)
            if reserve_runs(board, line):
                _grow(board, line, between(draws, least, style.longest), style.bends, draws)
                if board.length[line] >= least:
                    board.lines[0] += 1
                    break
            remove_line(board, line, path)


@kernel
def _run_suits(board: Board, head: int, step: int, run: int, lead: int) -> bool:
    """Return whether the run from `head` is of the required kind. A clear one also needs `lead` gaps."""
    if run != _CLEAR:
        return run == _EITHER or not is_clear(board, head, step)
    place, gaps = head + step, 0
    while BORDER < board.owner[place] <= GAP:
        gaps += board.owner[place] == GAP
        place += step
    return board.owner[place] == BORDER and gaps >= lead


@kernel
def _grow(board: Board, line: int, length: int, bends: int, draws: Draws) -> None:
    """Lengthen a line towards `length` squares. The caller must have reserved its runs.

    The tail prefers squares with few gaps beside them, as in Warnsdorff's rule, so that it isolates few gaps.
    """
    while board.length[line] < length:
        tail, best, best_score = board.tail[line], NOWHERE, 0
        for step in STEPS:
            if is_open(board, tail + step):
                straight = board.owner[tail - step] == line and board.behind[tail - step] == tail
                score = below(draws, _MOST_NOISE) + 2 * (100 - bends if straight else bends)
                score -= _GAP_COST * gaps_beside(board, tail + step)
                if best == NOWHERE or score > best_score:
                    best, best_score = tail + step, score
        if best == NOWHERE:
            return
        lengthen(board, line, best)


@kernel
def _stretch_tails(board: Board, style: Style, draws: Draws) -> None:
    for line in range(board.lines[0]):
        if board.length[line] < style.longest and gaps_beside(board, board.tail[line]):
            reserve_runs(board, line)
            _grow(board, line, style.longest, style.bends, draws)


@kernel
def _absorb_gaps(board: Board, size: int, style: Style, draws: Draws) -> None:
    """Try to absorb each remaining gap into a line beside it."""
    for index in range(size):
        gap, first = board.squares[index], below(draws, 4)
        for turn in range(4):
            beside = gap + STEPS[(first + turn) & 3]
            if board.owner[gap] == GAP and board.owner[beside] > GAP:
                _absorb_gap(board, gap, beside, style.longest)


@kernel
def _absorb_gap(board: Board, gap: int, beside: int, longest: int) -> None:
    """Cut a line next to the square `beside`, so that the part with that square can stretch into the gap.

    ╶─────────▶      ╶───▶ ╭───▶      ╶─────╮ ╶─▶      The rear part may face either way. A cut at an
          ·                ╵                ▼          end of the line leaves one part: a stretch.
    """
    old, new = slots(_PATH_SLOTS, 0), slots(_PATH_SLOTS, 0)
    line = board.owner[beside]
    length, at = board.length[line], 0
    remove_line(board, line, old)
    while old[at] != beside:
        at += 1
    for gap_at, cut in ((at + 1, at + 2), (at, at)):
        if _is_allowed_length(cut, longest) and _is_allowed_length(length + 1 - cut, longest):
            for index in range(length):
                new[index + (index >= gap_at)] = old[index]
            new[gap_at] = gap
            if _place_parts(board, line, new, cut, length):
                return
    board.owner[gap] = GAP
    place_line(board, line, old, 0, length - 1)


@kernel
def _is_allowed_length(length: int, longest: int) -> bool:
    return length == 0 or _SHORT <= length <= longest


@kernel
def _place_parts(board: Board, line: int, path: Places, cut: int, last: int) -> bool:
    """Place `path` as two lines, divided before the index `cut`, and return whether the board is solvable.

    The rear part is tried facing both ways. A cut at either end of the path leaves a single line.
    """
    split = 0 < cut <= last
    rear, first = (board.lines[0], cut) if split else (line, 0)
    if split:
        place_line(board, line, path, 0, cut - 1)
    for head, tail in ((first, last), (last, first)):
        place_line(board, rear, path, head, tail)
        if reserve_runs(board, rear) and (not split or reserve_runs(board, line)):
            board.lines[0] += split
            return True
    return False


@kernel
def _reverse_free_lines(board: Board) -> None:
    """Reverse each line that could leave at once, if that blocks it and the board stays solvable."""
    path = slots(_PATH_SLOTS, 0)
    for line in range(board.lines[0]):
        if is_clear(board, board.head[line], heading(board, line)):
            last = board.length[line] - 1
            remove_line(board, line, path)
            place_line(board, line, path, last, 0)
            if is_clear(board, board.head[line], heading(board, line)) or not reserve_runs(board, line):
                place_line(board, line, path, 0, last)
