"""Explains deductions to a player. Rows, columns and boxes count from 1, and boxes go in reading order."""

from collections.abc import Iterable

from puzzlefarm.games.sudoku import grades
from puzzlefarm.games.sudoku.geometry import ROW, UNIT_KINDS
from puzzlefarm.games.sudoku.steps import Constraint, Deduction
from puzzlefarm.kit.wording import listed

_NAKED = "In {units}, the squares at {squares} have only {digits} between them, and use them up"
_HIDDEN = "In {units}, {digits} fit only at {squares}, which leaves no room there for another digit"
_FISH = "In {units}, {digits} fits only in the same {count} {crossings}, and uses them up"
_WING = "However the squares at {squares} are filled, one of them is {digits}"
_REASONS = {
    grades.HIDDEN_SINGLE: "In {units}, {digits} fits only at {squares}: write it there",
    grades.NAKED_SINGLE: "Only {digits} fits at {squares}: write it there",
    grades.LOCKED_CANDIDATES: "In {units}, {digits} fits only at {squares}, where a box and a line cross",
    grades.NAKED_PAIR: _NAKED,
    grades.HIDDEN_PAIR: _HIDDEN,
    grades.X_WING: _FISH,
    grades.NAKED_TRIPLE: _NAKED,
    grades.SWORDFISH: _FISH,
    grades.HIDDEN_TRIPLE: _HIDDEN,
    grades.XY_WING: _WING,
    grades.XYZ_WING: _WING,
    grades.SIMPLE_COLOURING: (
        "Colour the squares at {squares} in two colours, unlike wherever two are the only places for "
        "{digits} in a row, column or box. All of one colour are {digits}. A colour that sees itself cannot "
        "be, and nor can a square that sees both colours"
    ),
}


def place_name(side: int, place: int) -> str:
    """Name a square without using a comma, because a sentence may list many squares."""
    return f"row {place // side + 1} column {place % side + 1}"


def sentence_of(side: int, step: Deduction) -> str:
    reason = _pattern(side, step) if step.unmet is None else _chain(side, step, step.unmet)
    struck = [
        f"{digit} from {_squares(side, sorted(place for place, one in step.struck if one == digit))}"
        for digit in sorted({digit for _, digit in step.struck})
    ]
    return f"{reason}. So rule out {'; '.join(struck)}." if struck else f"{reason}."


def _pattern(side: int, step: Deduction) -> str:
    return _REASONS[step.technique].format(
        units=listed(_unit_name(side, unit) for unit in step.units),
        squares=_squares(side, step.places),
        digits=listed(map(str, step.digits)),
        count=len(step.units),
        crossings="columns" if any(unit // side == ROW for unit in step.units) else "rows",
    )


def _chain(side: int, step: Deduction, unmet: Constraint) -> str:
    supposed, *forced = (f"{digit} at {place_name(side, place)}" for place, digit in step.chain)
    place, digit = min(unmet.ways)
    if unmet.unit is None:
        end = f"no digit for {place_name(side, place)}"
    else:
        end = f"no place for {digit} in {_unit_name(side, unmet.unit)}"
    consequence = f"forces {listed(forced)}, which leaves" if forced else "leaves"
    return f"Suppose {supposed}. That {consequence} {end}"


def _unit_name(side: int, unit: int) -> str:
    return f"{UNIT_KINDS[unit // side]} {unit % side + 1}"


def _squares(side: int, places: Iterable[int]) -> str:
    return listed(place_name(side, place) for place in places)
