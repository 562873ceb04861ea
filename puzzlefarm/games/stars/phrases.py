"""The parts of steps: names of units and squares, moves, and the first links of a what-if."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from puzzlefarm.games.stars.model import Puzzle
from puzzlefarm.games.stars.units import Cells, full_units, kind_of, squares_of, touching, units_at
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import SUPPOSE, Move, Phrase, Step, cell_phrase, phrase

_STAR = "star"


def placings(cells: Iterable[Cell]) -> list[Move]:
    return [Move("place", cell, _STAR) for cell in sorted(cells)]


def crosses(cells: Iterable[Cell]) -> list[Move]:
    return [Move("rule-out", cell, _STAR) for cell in sorted(cells)]


def squares_named(cells: Iterable[Cell]) -> list[Phrase]:
    return [cell_phrase(cell) for cell in sorted(cells)]


def named(puzzle: Puzzle, units: Sequence[int], shown: Cells) -> Phrase:
    """Name some units of one kind. A region is named by the first of its squares in `shown`."""
    kind = kind_of(puzzle, units[0])
    if kind == "region":
        squares = squares_named(min(squares_of(puzzle, one) & shown) for one in units)
        return phrase("regions", squares=squares) if squares[1:] else phrase("region", square=squares[0])
    numbers = [unit % puzzle.side + 1 for unit in units]
    return phrase(f"{kind}s", numbers=numbers) if numbers[1:] else phrase(kind, number=numbers[0])


def last_square(puzzle: Puzzle, unit: int, cell: Cell) -> Phrase:
    if kind_of(puzzle, unit) != "region":
        return phrase("last-in-line", line=named(puzzle, [unit], frozenset()), square=cell_phrase(cell))
    alone = len(squares_of(puzzle, unit)) == 1
    return phrase("whole-region" if alone else "last-in-region", square=cell_phrase(cell))


def supposition(star: Cell) -> Step:
    return Step(SUPPOSE, phrase("suppose", square=cell_phrase(star)), [star], placings([star]))


def consequences(puzzle: Puzzle, stars: Iterable[Cell], star: Cell, targets: Cells) -> Iterator[Step]:
    """Yield the fewest links by which `star`, the newest of `stars`, rules out all of `targets`."""
    full = full_units(puzzle, stars)
    reach = {None: touching(star)} | {
        unit: squares_of(puzzle, unit) for unit in units_at(puzzle, star) if unit in full
    }
    choices = (chosen for count in range(len(reach) + 1) for chosen in combinations(reach, count))
    for unit in next(chosen for chosen in choices if not targets.difference(*map(reach.__getitem__, chosen))):
        crossed, targets = targets & reach[unit], targets - reach[unit]
        squares = squares_named(crossed)
        if unit is None:
            yield Step("no-touching", phrase("no-touching", squares=squares), [star], crosses(crossed))
        else:
            name = (
                phrase("its-region") if kind_of(puzzle, unit) == "region" else named(puzzle, [unit], crossed)
            )
            yield Step("full-unit", phrase("full-unit", unit=name, squares=squares), [star], crosses(crossed))
