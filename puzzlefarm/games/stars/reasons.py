"""Turns a deduction into a `Step`: its sentence, the cells that it rests on, and its moves."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from puzzlefarm.games.stars.deductions import Deduction
from puzzlefarm.games.stars.grades import BLOCKING_SQUARE, LAST_SQUARE, TECHNIQUES
from puzzlefarm.games.stars.model import Puzzle
from puzzlefarm.games.stars.units import Cells, kind_of, squares_of, touching, units_at
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import SUPPOSE, Move, Phrase, Step, cell_phrase, phrase

STAR = "star"


def step_of(puzzle: Puzzle, open_: Cells, deduction: Deduction) -> Step:
    """Explain a deduction to a player whose open squares are `open_`."""
    rule, units, within = TECHNIQUES[deduction.technique], deduction.units, deduction.within
    own, first = squares_of(puzzle, *units), min(deduction.decided)
    if deduction.technique == LAST_SQUARE:
        return Step(rule, _last_square(puzzle, units[0], first), sorted(own), [Move("place", first, STAR)])
    left, moves = own & open_, _crosses(deduction.decided & open_)
    name = _name(puzzle, units, left)
    if deduction.technique == BLOCKING_SQUARE:
        chain = [
            Step(
                SUPPOSE, phrase("suppose", square=cell_phrase(first)), [first], [Move("place", first, STAR)]
            ),
            *_consequences(puzzle, first, left),
            Step(
                f"stars-in-each-{kind_of(puzzle, units[0])}", phrase("contradiction", unit=name), sorted(own)
            ),
        ]
        reason = phrase("blocking-square", square=cell_phrase(first), unit=name)
        return Step(rule, reason, sorted(left), moves, chain)
    bounds = _name(puzzle, within, left)
    if len(units) == 1:
        reason = phrase(
            "confined", unit=name, within=bounds, that=phrase(f"that-{kind_of(puzzle, within[0])}")
        )
    else:
        start, end = (phrase(f"count-{kind_of(puzzle, one[0])}s", count=len(one)) for one in (units, within))
        reason = phrase("group", units=name, within=bounds, start=start, end=end)
    return Step(rule, reason, sorted(left), moves)


def _last_square(puzzle: Puzzle, unit: int, cell: Cell) -> Phrase:
    if kind_of(puzzle, unit) != "region":
        return phrase("last-in-line", line=_name(puzzle, [unit], frozenset()), square=cell_phrase(cell))
    alone = len(squares_of(puzzle, unit)) == 1
    return phrase("whole-region" if alone else "last-in-region", square=cell_phrase(cell))


def _consequences(puzzle: Puzzle, star: Cell, targets: Cells) -> Iterator[Step]:
    """Yield the fewest links by which a star rules out all of `targets`."""
    reach = {None: touching(star)} | {unit: squares_of(puzzle, unit) for unit in units_at(puzzle, star)}
    choices = (chosen for count in range(1, len(reach) + 1) for chosen in combinations(reach, count))
    for unit in next(chosen for chosen in choices if not targets.difference(*map(reach.__getitem__, chosen))):
        crossed, targets = targets & reach[unit], targets - reach[unit]
        squares = [cell_phrase(cell) for cell in sorted(crossed)]
        if unit is None:
            yield Step("no-touching", phrase("no-touching", squares=squares), [star], _crosses(crossed))
        else:
            name = (
                phrase("its-region") if kind_of(puzzle, unit) == "region" else _name(puzzle, [unit], crossed)
            )
            yield Step(
                "full-unit", phrase("full-unit", unit=name, squares=squares), [star], _crosses(crossed)
            )


def _crosses(cells: Cells) -> list[Move]:
    return [Move("rule-out", cell, STAR) for cell in sorted(cells)]


def _name(puzzle: Puzzle, units: Sequence[int], shown: Cells) -> Phrase:
    """Name some units of one kind. A region is named by the first of its squares in `shown`."""
    kind = kind_of(puzzle, units[0])
    if kind == "region":
        squares = [
            cell_phrase(cell) for cell in sorted(min(squares_of(puzzle, one) & shown) for one in units)
        ]
        return phrase("regions", squares=squares) if squares[1:] else phrase("region", square=squares[0])
    numbers = [unit % puzzle.side + 1 for unit in units]
    return phrase(f"{kind}s", numbers=numbers) if numbers[1:] else phrase(kind, number=numbers[0])
