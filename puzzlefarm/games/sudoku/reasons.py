"""Turns a deduction into a `Step`: its sentence, the cells that it rests on, and its moves."""

from collections.abc import Iterable, Sequence
from functools import reduce

from puzzlefarm.games.sudoku import grades
from puzzlefarm.games.sudoku.candidates import Candidate, CandidateGrid, Candidates, Constraint, rivals_of
from puzzlefarm.games.sudoku.deductions import Deduction
from puzzlefarm.games.sudoku.geometry import ROW, UNIT_KINDS, crossing_lines, units_of
from puzzlefarm.games.sudoku.short_chains import Chain
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import SUPPOSE, Blank, Move, Phrase, Step, cell_phrase, phrase


def step_of(grid: CandidateGrid, deduction: Deduction) -> Step:
    """Explain a deduction to a player whose position is `grid`."""
    side, rule = grid.side, grades.TECHNIQUES[deduction.technique]
    if deduction.technique <= grades.NAKED_SINGLE:
        single = deduction.places[0], deduction.digits[0]
        return _single(grid, single, Constraint(deduction.premises | {single}, *deduction.units))
    moves = [Move("rule-out", divmod(place, side), digit) for place, digit in sorted(deduction.struck)]
    cells = _cells(side, deduction.places)
    if deduction.chain is None:
        return Step(rule, _pattern(grid, deduction), cells, moves)
    lack = _lack(side, deduction.chain.constraints[-1])
    reason = phrase("forcing-chain", **_written(side, deduction.chain.links[0]), lack=lack)
    return Step(rule, reason, cells, moves, _links(grid, deduction.chain))


def _single(grid: CandidateGrid, single: Candidate, constraint: Constraint, supposing: bool = False) -> Step:
    side, values = grid.side, _written(grid.side, single)
    cells, struck = _evidence(grid, constraint, single)
    rule = message = grades.TECHNIQUES[
        grades.NAKED_SINGLE if constraint.unit is None else grades.HIDDEN_SINGLE
    ]
    if constraint.unit is not None:
        values["unit"] = _unit(side, constraint.unit)
    if struck:
        message = f"{rule}-after"
        places, digits = zip(*struck, strict=True)
        values["struck"] = digits if constraint.unit is None else _squares(side, places)
    if supposing:
        message = f"then-{message}"
    elif constraint.unit is not None and all(grid.squares[place] for place, _ in constraint.ways - {single}):
        message = "last-in-unit"
    return Step(rule, Phrase(message, values), cells, [Move("place", divmod(single[0], side), single[1])])


def _evidence(
    grid: CandidateGrid, constraint: Constraint, but: Candidate | None = None
) -> tuple[list[Cell], list[Candidate]]:
    """Show why a constraint has no way left, or one.

    Returns the constraint's squares with a few written digits that close its ways, which are chosen by greedy
    set cover. Also returns the ways that no digit closes, because the position has ruled them out.
    """
    places = {place for place, _ in constraint.ways}
    ways = {way for way in constraint.ways if way != but and not grid.squares[way[0]]}
    closed = {
        place: rivals_of(grid.side, (place, digit)) for place, digit in enumerate(grid.squares) if digit
    }
    while ways and closed:
        best = max(closed, key=lambda place: len(closed[place] & ways))
        if closed[best].isdisjoint(ways):
            break
        places.add(best)
        ways -= closed[best]
    return _cells(grid.side, sorted(places)), sorted(ways)


def _links(grid: CandidateGrid, chain: Chain) -> list[Step]:
    side, (supposed, *forced), (*forcing, unmet) = grid.side, chain.links, chain.constraints
    cell = divmod(supposed[0], side)
    links = [
        Step(SUPPOSE, Phrase("suppose", _written(side, supposed)), [cell], [Move("place", cell, supposed[1])])
    ]
    grid = grid.with_digit(supposed)
    for link, constraint in zip(forced, forcing, strict=True):
        links.append(_single(grid, link, constraint, supposing=True))
        grid = grid.with_digit(link)
    rule = "digit-in-every-square" if unmet.unit is None else "every-digit-in-a-unit"
    cells = _cells(side, sorted({place for place, _ in unmet.ways}))
    return [*links, Step(rule, phrase("contradiction", lack=_lack(side, unmet)), cells)]


def _lack(side: int, unmet: Constraint) -> Phrase:
    place, digit = min(unmet.ways)
    if unmet.unit is None:
        return phrase("no-digit", square=_square(side, place))
    return phrase("no-place", digit=digit, unit=_unit(side, unmet.unit))


def _pattern(grid: CandidateGrid, deduction: Deduction) -> Phrase:
    side, places, digits, units = grid.side, deduction.places, deduction.digits, deduction.units
    digit, squares, struck = digits[0], _squares(side, places), _struck(side, deduction.struck)
    match deduction.technique:
        case grades.LOCKED_CANDIDATES:
            unit, crossing = _unit(side, units[0]), _shared_unit(side, places, but=units[0])
            return phrase("locked-candidates", unit=unit, digit=digit, crossing=crossing, struck=struck)
        case grades.X_WING | grades.SWORDFISH:
            lines, crossings = _lines(side, units), _lines(side, crossing_lines(side, units, places))
            return phrase("fish", lines=lines, digit=digit, crossings=crossings, struck=struck)
        case grades.XY_WING | grades.XYZ_WING:
            parts = _wing(grid, places, digit)
            return phrase(grades.TECHNIQUES[deduction.technique], **parts, digit=digit, struck=struck)
        case grades.SIMPLE_COLOURING:
            return phrase("simple-colouring", squares=squares, digit=digit, struck=struck)
    naked = deduction.technique in (grades.NAKED_PAIR, grades.NAKED_TRIPLE)
    message = "naked-subset" if naked else "hidden-subset"
    return phrase(message, unit=_unit(side, units[0]), squares=squares, digits=digits, struck=struck)


def _wing(grid: CandidateGrid, places: Sequence[int], digit: int) -> dict[str, Blank]:
    """Name a wing's squares. The pivot has two candidates besides `digit`, and each wing has one of them."""
    others = {place: [one for one in grid.digits_at(place) if one != digit] for place in places}
    one, other, pivot = sorted(places, key=lambda place: (len(others[place]), others[place]))
    return {
        "pivot": _square(grid.side, pivot),
        "one": others[one][0],
        "one_wing": _square(grid.side, one),
        "other": others[other][0],
        "other_wing": _square(grid.side, other),
    }


def _struck(side: int, struck: Candidates) -> Phrase:
    """List candidates by digit, with digits together if they go from the same squares."""
    digits_at: dict[tuple[int, ...], list[int]] = {}
    for digit in sorted({digit for _, digit in struck}):
        digits_at.setdefault(tuple(sorted(place for place, one in struck if one == digit)), []).append(digit)
    parts = (phrase("struck", digits=digits, squares=_squares(side, at)) for at, digits in digits_at.items())
    return reduce(lambda before, one: phrase("struck-more", before=before, next=one), parts)


def _written(side: int, candidate: Candidate) -> dict[str, Blank]:
    return {"square": _square(side, candidate[0]), "digit": candidate[1]}


def _shared_unit(side: int, places: Sequence[int], but: int) -> Phrase:
    shared = (unit for unit, own in enumerate(units_of(side)) if unit != but and {*places} <= {*own})
    return _unit(side, next(shared))


def _unit(side: int, unit: int) -> Phrase:
    return phrase(UNIT_KINDS[unit // side], number=unit % side + 1)


def _lines(side: int, lines: Sequence[int]) -> Phrase:
    return phrase("rows" if lines[0] // side == ROW else "columns", numbers=[one % side + 1 for one in lines])


def _square(side: int, place: int) -> Phrase:
    return cell_phrase(divmod(place, side))


def _squares(side: int, places: Iterable[int]) -> list[Phrase]:
    return [_square(side, place) for place in places]


def _cells(side: int, places: Iterable[int]) -> list[Cell]:
    return [divmod(place, side) for place in places]
