"""Recognises runs that are the same apart from a rotation, a reflection or a renaming of the colours."""

from collections.abc import Iterator
from operator import itemgetter

from puzzlefarm.games.slidesmith.grids import WALLS, as_rows, wall_bits, walls_of
from puzzlefarm.games.slidesmith.model import (
    AREA,
    BLANK,
    CELLS,
    COLOURS,
    SIDE,
    Puzzle,
    Solution,
)
from puzzlefarm.kit.motions import SQUARE_MOTIONS, Motion
from puzzlefarm.kit.walls import Wall


class _Mover:
    """Applies one motion to runs, using tables that are precomputed for every cell and wall."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        moved = {cell: motion.of_cell(cell, SIDE, SIDE) for cell in CELLS}
        self.images = [CELLS.index(moved[cell]) for cell in CELLS]
        self._read = itemgetter(*map(self.images.index, range(AREA)))
        self._wall_bits: dict[Wall, int] = {
            (a, b): wall_bits([(min(moved[a], moved[b]), max(moved[a], moved[b]))])
            for a, b in WALLS
            if b in moved
        }

    def moved(self, run: Puzzle) -> tuple[str, int, str]:
        """Return the moved board, walls and patterns, with colours renamed in order of first appearance."""
        board = "".join(self._read("".join(run.board)))
        names = bytes.maketrans("".join(sorted(COLOURS, key=board.index)).encode(), COLOURS.encode())
        patterns = " ".join(map("/".join, map(self.motion.of_rows, run.patterns)))
        walls = sum(map(self._wall_bits.__getitem__, run.walls))
        return board.encode().translate(names).decode(), walls, patterns.encode().translate(names).decode()


_MOVERS = [_Mover(motion) for motion in SQUARE_MOTIONS]
_GAP_FIRST = [
    [mover for mover in _MOVERS if mover.images[gap] == min(other.images[gap] for other in _MOVERS)]
    for gap in range(AREA)
]
"""For each place of the gap, the motions that take it to the lowest place. There are seldom over two."""


def twins(run: Puzzle) -> Iterator[Puzzle]:
    """Yield the run under each of a square's eight motions, with its colours renamed."""
    for mover in _MOVERS:
        board, walls, patterns = mover.moved(run)
        rows = tuple(tuple(pattern.split("/")) for pattern in patterns.split())
        yield Puzzle(board=as_rows(board), walls=walls_of(walls), patterns=rows, par=run.par)


def duplicate_key(run: Puzzle, solution: Solution) -> bytes:
    """Return the least image of the run, among the motions that take the gap to the lowest place."""
    movers = _GAP_FIRST["".join(run.board).index(BLANK)]
    board, walls, patterns = min([mover.moved(run) for mover in movers])
    return f"{board} {walls:x} {patterns}".encode()
