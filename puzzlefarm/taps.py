"""How a person plays any game: the game says what a tap does to a position, and the front end knows no game.

Example, in which a tap shades a cell or clears it:

    def controls(puzzle):
        return Controls("Tap a cell to shade it.")

    def tap(puzzle, position, tap):
        return Position(shaded=tuple({*position.shaded} ^ {tap.cell}))

    def tally(puzzle, position):
        return Tally(len(position.shaded), puzzle.count, "Cells")
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from puzzlefarm.geometry import Cell
from puzzlefarm.models import Model

_Puzzle = TypeVar("_Puzzle", bound=Model, contravariant=True)


class Tool(NamedTuple):
    """One choice of what a tap does. `key` uses it at the cursor, and is a character or "Delete"."""

    name: str
    key: str


@dataclass(frozen=True, slots=True)
class Controls:
    """What a front end offers the player of one puzzle.

    Parameters:
        in_words: How to play, in one line.
        tools: The palette. The first is chosen at the start, and a right click uses the last.
        drags: Whether the game takes drags. If not, a finger on the board scrolls the page.
        cell_first: Whether the player picks a cell and then a tool, as with digits, and not the tool first.
    """

    in_words: str
    tools: Sequence[Tool] = ()
    drags: bool = False
    cell_first: bool = False


@dataclass(frozen=True, slots=True)
class Tap:
    """A tap on a cell of the picture's first panel, or one cell's worth of a drag.

    Parameters:
        cell: The cell that is tapped, or that a drag enters.
        tool: The name of the chosen tool, or "" in a game that has none.
        side: For a tap, the neighbour whose edge is nearest, which may be off the board. A key gives none.
        dragged_from: For a drag, the neighbour that it leaves.
    """

    cell: Cell
    tool: str = ""
    side: Cell | None = None
    dragged_from: Cell | None = None

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cell of a tap, or both cells of a drag."""
        return (self.dragged_from, self.cell) if self.dragged_from else (self.cell,)


class Tally(NamedTuple):
    """How much of a puzzle is filled in, rightly or not. `name` says what is counted, such as "Stars"."""

    done: int
    total: int
    name: str


class Taps(Protocol[_Puzzle]):
    """What `Game.taps` holds, which is usually a module. Each `position` is one that `mistakes` accepts."""

    def controls(self, puzzle: _Puzzle, /) -> Controls:
        """Return the tools and the gestures with which `puzzle` is played."""

    def tap(self, puzzle: _Puzzle, position: Any, tap: Tap, /) -> Any:
        """Return the position after `tap`, which is `position` if it does nothing. It may be a wrong move.

        Raises:
            AnswerIsNo: The rules forbid the move. The player is shown the message.
        """

    def tally(self, puzzle: _Puzzle, position: Any, /) -> Tally | None:
        """Count what is filled in, or return None if the total is a secret.

        `is_solved` may cost as much as a hint, so it is not asked while the count is short of the total.
        """
