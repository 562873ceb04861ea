"""A board under construction, kept solvable by cycle detection (breadth-first search) in its wait-for graph.

A line's *run* is the squares from its head to the edge, and a *gap* is an empty square of the shape. A line
waits for the lines on its run, and for all that those wait for. A board can be cleared exactly when no line
waits for itself. So a line may take any gap that is not on its own run or that of a line it waits for:

    ╶─▶ ╷ x      The left line waits for the other,
    . . ▼ .      so neither may take an x.
    . . x .

Each line is a linked list of places, from its head to its tail. For the left line above:

    head[line] = 54      behind[54] = 53      behind[53] = NOWHERE      tail[line] = 53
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
"""The values of `Board.owner` at places that hold no line."""
NOWHERE = 0

Places = Slots[int]


class Board(NamedTuple):
    """The board's arrays. `head`, `tail` and `length` are indexed by line."""

    owner: Slots[int]
    """For each place, the line on it, or GAP, OFF_SHAPE or BORDER."""
    behind: Places
    """For each place of a line, the next place towards its tail."""
    head: Places
    tail: Places
    length: Slots[int]
    lines: Slots[int]
    """The number of lines, in a single slot."""
    stamp: Slots[int]
    """A counter in a single slot.

    Each `reserve_runs` takes a new stamp, so that no array has to be cleared.
    """
    reserved: Slots[int]
    """For each place, the stamp of the last search that found it on a run."""
    awaited: Slots[int]
    """For each line, the stamp of the last search that reached it."""
    queue: Slots[int]
    squares: Places
    """The places of the shape's squares."""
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
    """Add a place at the line's tail."""
    board.owner[place], board.behind[place] = line, NOWHERE
    board.behind[board.tail[line]] = place
    board.tail[line] = place
    board.length[line] += 1


@kernel
def place_line(board: Board, line: int, path: Places, head: int, tail: int) -> None:
    """Make a line of `path` from the index `head` to the index `tail`, in either direction."""
    start_line(board, line, path[head])
    while head != tail:
        head += 1 if head < tail else -1
        lengthen(board, line, path[head])


@kernel
def remove_line(board: Board, line: int, path: Places) -> None:
    """Take a line off the board, and write its places in `path`, head first."""
    place = board.head[line]
    for index in range(board.length[line]):
        path[index], board.owner[place] = place, GAP
        place = board.behind[place]


@kernel
def heading(board: Board, line: int) -> int:
    """Return the step, one of `STEPS`, in which the line's head points."""
    return board.head[line] - board.behind[board.head[line]]


@kernel
def is_bent(board: Board, line: int) -> bool:
    step, place = heading(board, line), board.head[line]
    while board.behind[place] == place - step:
        place -= step
    return place != board.tail[line]


@kernel
def is_clear(board: Board, head: int, step: int) -> bool:
    """Return whether no line lies between `head` and the border, in the direction `step`."""
    place = head + step
    while BORDER < board.owner[place] <= GAP:
        place += step
    return board.owner[place] == BORDER


@kernel
def reserve_runs(board: Board, line: int) -> bool:
    """Reserve the runs of a line and of all that it waits for. Return False if it waits for itself."""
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
    """Return whether the line last passed to `reserve_runs` may take this place."""
    return board.owner[place] == GAP and board.reserved[place] != board.stamp[0]


@kernel
def gaps_beside(board: Board, place: int) -> int:
    gaps = 0
    for step in STEPS:
        gaps += board.owner[place + step] == GAP
    return gaps
