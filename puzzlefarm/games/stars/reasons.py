"""Turns the one-star solver's deductions into steps."""

from collections.abc import Iterator

from puzzlefarm.games.stars.deductions import Deduction, deductions_to_a_star
from puzzlefarm.games.stars.grades import BLOCKING_SQUARE, LAST_SQUARE, TECHNIQUES
from puzzlefarm.games.stars.model import Position, Puzzle
from puzzlefarm.games.stars.phrases import consequences, crosses, last_square, named, placings, supposition
from puzzlefarm.games.stars.units import Cells, kind_of, open_squares, squares_of
from puzzlefarm.steps import Step, cell_phrase, phrase


def steps_to_a_star(puzzle: Puzzle, position: Position) -> Iterator[tuple[tuple[int, ...], Step]]:
    """Yield the steps that the next star needs, each with the units that it is about."""
    open_ = open_squares(puzzle, position)
    for deduction in deductions_to_a_star(puzzle, open_):
        yield deduction.units + deduction.within, _step_of(puzzle, open_, deduction)
        open_ -= deduction.decided


def _step_of(puzzle: Puzzle, open_: Cells, deduction: Deduction) -> Step:
    """Explain a deduction to a player whose open squares are `open_`."""
    rule, units, within = TECHNIQUES[deduction.technique], deduction.units, deduction.within
    own, first = squares_of(puzzle, *units), min(deduction.decided)
    if deduction.technique == LAST_SQUARE:
        return Step(rule, last_square(puzzle, units[0], first), sorted(own), placings([first]))
    left, moves = own & open_, crosses(deduction.decided & open_)
    name = named(puzzle, units, left)
    if deduction.technique == BLOCKING_SQUARE:
        chain = [
            supposition(first),
            *consequences(puzzle, [first], first, left),
            Step(
                f"stars-in-each-{kind_of(puzzle, units[0])}", phrase("contradiction", unit=name), sorted(own)
            ),
        ]
        reason = phrase("blocking-square", square=cell_phrase(first), unit=name)
        return Step(rule, reason, sorted(left), moves, chain)
    bounds = named(puzzle, within, left)
    if len(units) == 1:
        reason = phrase(
            "confined", unit=name, within=bounds, that=phrase(f"that-{kind_of(puzzle, within[0])}")
        )
    else:
        start, end = (phrase(f"count-{kind_of(puzzle, one[0])}s", count=len(one)) for one in (units, within))
        reason = phrase("group", units=name, within=bounds, start=start, end=end)
    return Step(rule, reason, sorted(left), moves)
