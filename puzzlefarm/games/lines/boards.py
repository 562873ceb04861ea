"""A board while it is built, and the one test that keeps it clearable.

A line waits for the lines on its run, and for all that those wait for. A board can be cleared exactly when no
line waits for itself. So a line may take any gap that is not on its own run or that of a line it waits for:

    ╶─▶ ╷ x      The left line waits for the other,
    . . ▼ .      so neither may take an x.
    . . x .
"""

from typing import NamedTuple

from puzzlefarm.games.lines.model import LONGEST_SIDE, MOST_LINES, MOST_SQUARES
from puzzlefarm.kit.budget import Budget, budget_of, spend
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

ROW = LONGEST_SIDE + 2
"""A place is `(row + 1) * ROW + column + 1`, which leaves a border all round."""
PLACES = ROW * ROW
STEPS = (-ROW, 1, ROW, -1)

GAP, OFF_SHAPE, BORDER = -1, -2, -3
"""What a place holds, if not a line."""
NOWHERE = 0

Places = Slots[int]


class Board(NamedTuple):
    owner: Slots[int]
    """For each place."""
    behind: Places
    """For each place of a line, the next towards its tail."""
    head: Places
    tail: Places
    length: Slots[int]
    lines: Slots[int]
    """One slot: how many there are."""
    stamp: Slots[int]
    """One slot. It marks what the latest `reserve_runs` met, so that nothing has to be wiped."""
    reserved: Slots[int]
    """A stamp for each place."""
    awaited: Slots[int]
    """A stamp for each line."""
    queue: Slots[int]
    squares: Places
    """Those of the shape."""
    budget: Budget


@inlined
def blank_board(steps: int) -> Board:
    return Board(
        slots(PLACES, 0),
        slots(PLACES, 0),
        slots(MOST_LINES, 0),
        slots(MOST_LINES, 0),
        slots(MOST_LINES, 0),
        slots(1, 0),
        slots(1, 0),
        slots(PLACES, 0),
        slots(MOST_LINES, 0),
        slots(MOST_LINES, 0),
        slots(MOST_SQUARES, 0),
        budget_of(steps),
    )


@kernel
def start_line(board: Board, line: int, head: int) -> None:
    board.owner[head], board.behind[head] = line, NOWHERE
    board.head[line], board.tail[line], board.length[line] = head, head, 1


@kernel
def lengthen(board: Board, line: int, place: int) -> None:
    """At the tail."""
    board.owner[place], board.behind[place] = line, NOWHERE
    board.behind[board.tail[line]] = place
    board.tail[line] = place
    board.length[line] += 1


@kernel
def lay(board: Board, line: int, path: Places, head: int, tail: int) -> None:
    """Make a line of `path` from the index `head` to the index `tail`, in either direction."""
    start_line(board, line, path[head])
    while head != tail:
        head += 1 if head < tail else -1
        lengthen(board, line, path[head])


@kernel
def lift(board: Board, line: int, path: Places) -> None:
    """Take a line off the board, and write its places in `path`, head first."""
    place = board.head[line]
    for index in range(board.length[line]):
        path[index], board.owner[place] = place, GAP
        place = board.behind[place]


@kernel
def heading(board: Board, line: int) -> int:
    return board.head[line] - board.behind[board.head[line]]


@kernel
def is_bent(board: Board, line: int) -> bool:
    step, place = heading(board, line), board.head[line]
    while board.behind[place] == place - step:
        place -= step
    return place != board.tail[line]


@kernel
def is_clear(board: Board, head: int, step: int) -> bool:
    place = head + step
    while BORDER < board.owner[place] <= GAP:
        place += step
    return board.owner[place] == BORDER


@kernel
def reserve_runs(board: Board, line: int) -> bool:
    """Reserve the runs of a line and of all that it waits for. False if it waits for itself."""
    stamp = board.stamp[0] + 1
    board.stamp[0], board.queue[0] = stamp, line
    done, queued, looks, circular = 0, 1, 0, False
    while done < queued and not circular:
        step = heading(board, board.queue[done])
        place = board.head[board.queue[done]] + step
        while board.owner[place] != BORDER:
            other = board.owner[place]
            board.reserved[place] = stamp
            if other == line:
                circular = True
            elif other > GAP and board.awaited[other] != stamp:
                board.awaited[other], board.queue[queued] = stamp, other
                queued += 1
            place += step
            looks += 1
        done += 1
    spend(board.budget, looks)
    return not circular


@kernel
def is_open(board: Board, place: int) -> bool:
    """Whether the line that last reserved runs may take it."""
    return board.owner[place] == GAP and board.reserved[place] != board.stamp[0]


@kernel
def gaps_beside(board: Board, place: int) -> int:
    gaps = 0
    for step in STEPS:
        gaps += board.owner[place + step] == GAP
    return gaps
