"""Laying lines on a shape: backwards first, then into the gaps. The board is clearable after every change."""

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
    lay,
    lengthen,
    lift,
    reserve_runs,
    start_line,
)
from puzzlefarm.games.lines.model import MOST_SQUARES
from puzzlefarm.kit.draws import Draws, below, between, shuffle
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

_CLEAR, _BLOCKED, _EITHER = range(3)
"""What a new line's run must be."""
_SHORT = 3
"""A line of two squares is a stub, and only laid when nothing else fills a gap."""
_PATH_SLOTS = MOST_SQUARES + 1
_CHANCE, _HUG = 100, 45
"""The weights of luck, and of each gap beside a square, when a tail chooses where to go."""


class Style(NamedTuple):
    longest: int
    bends: int
    lead: int
    """The fewest gaps on the run of a line that is laid backwards. Later lines will block it there."""


@kernel
def lay_out(board: Board, size: int, style: Style, draws: Draws) -> None:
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
    _take_in_gaps(board, size, style, draws)
    _add_lines(board, size, style, draws, _BLOCKED, 2)
    _turn_free_lines(board)
    _stretch_tails(board, style, draws)


@kernel
def _add_lines(board: Board, size: int, style: Style, draws: Draws, run: int, least: int) -> None:
    """Give each gap the chance to be the head of a new line of `least` squares or more."""
    path = slots(_PATH_SLOTS, 0)
    for index in range(size):
        head = board.squares[index]
        if board.owner[head] != GAP:
            continue
        first = below(draws, 4)
        for turn in range(4):
            step, line = STEPS[(first + turn) & 3], board.lines[0]
            if board.owner[head - step] != GAP or not _suits(board, head, step, run, style.lead):
                continue
            start_line(board, line, head)
            lengthen(board, line, head - step)
            if reserve_runs(board, line):
                _grow(board, line, between(draws, least, style.longest), style.bends, draws)
                if board.length[line] >= least:
                    board.lines[0] += 1
                    break
            lift(board, line, path)


@kernel
def _suits(board: Board, head: int, step: int, run: int, lead: int) -> bool:
    if run != _CLEAR:
        return run == _EITHER or not is_clear(board, head, step)
    place, gaps = head + step, 0
    while BORDER < board.owner[place] <= GAP:
        gaps += board.owner[place] == GAP
        place += step
    return board.owner[place] == BORDER and gaps >= lead


@kernel
def _grow(board: Board, line: int, length: int, bends: int, draws: Draws) -> None:
    """Lengthen a line whose runs are reserved. Its tail hugs what is there, so that it strands few gaps."""
    while board.length[line] < length:
        tail, best, best_worth = board.tail[line], NOWHERE, 0
        for step in STEPS:
            if is_open(board, tail + step):
                straight = board.owner[tail - step] == line and board.behind[tail - step] == tail
                worth = below(draws, _CHANCE) + 2 * (100 - bends if straight else bends)
                worth -= _HUG * gaps_beside(board, tail + step)
                if best == NOWHERE or worth > best_worth:
                    best, best_worth = tail + step, worth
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
def _take_in_gaps(board: Board, size: int, style: Style, draws: Draws) -> None:
    for index in range(size):
        gap, first = board.squares[index], below(draws, 4)
        for turn in range(4):
            beside = gap + STEPS[(first + turn) & 3]
            if board.owner[gap] == GAP and board.owner[beside] > GAP:
                _take_in(board, gap, beside, style.longest)


@kernel
def _take_in(board: Board, gap: int, beside: int, longest: int) -> None:
    """Cut a line next to the square `beside`, so that the part with that square can stretch into the gap.

    ╶─────────▶      ╶───▶ ╭───▶      ╶─────╮ ╶─▶      The rear part may face either way. A cut at an
          ·                ╵                ▼          end of the line leaves one part: a stretch.
    """
    old, new = slots(_PATH_SLOTS, 0), slots(_PATH_SLOTS, 0)
    line = board.owner[beside]
    length, at = board.length[line], 0
    lift(board, line, old)
    while old[at] != beside:
        at += 1
    for gap_at, cut in ((at + 1, at + 2), (at, at)):
        if _is_fair_part(cut, longest) and _is_fair_part(length + 1 - cut, longest):
            for index in range(length):
                new[index + (index >= gap_at)] = old[index]
            new[gap_at] = gap
            if _lay_parts(board, line, new, cut, length):
                return
    board.owner[gap] = GAP
    lay(board, line, old, 0, length - 1)


@kernel
def _is_fair_part(length: int, longest: int) -> bool:
    return length == 0 or _SHORT <= length <= longest


@kernel
def _lay_parts(board: Board, line: int, path: Places, cut: int, last: int) -> bool:
    """Lay `path` as a line before the index `cut` and a line from it on, if some way round is clearable."""
    split = 0 < cut <= last
    rear, first = (board.lines[0], cut) if split else (line, 0)
    if split:
        lay(board, line, path, 0, cut - 1)
    for head, tail in ((first, last), (last, first)):
        lay(board, rear, path, head, tail)
        if reserve_runs(board, rear) and (not split or reserve_runs(board, line)):
            board.lines[0] += split
            return True
    return False


@kernel
def _turn_free_lines(board: Board) -> None:
    """Turn round each line that could leave at once, if it then has to wait."""
    path = slots(_PATH_SLOTS, 0)
    for line in range(board.lines[0]):
        if is_clear(board, board.head[line], heading(board, line)):
            last = board.length[line] - 1
            lift(board, line, path)
            lay(board, line, path, last, 0)
            if is_clear(board, board.head[line], heading(board, line)) or not reserve_runs(board, line):
                lay(board, line, path, 0, last)
