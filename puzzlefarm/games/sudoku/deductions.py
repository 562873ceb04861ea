"""Runs the solver as far as the next digit, and keeps the deductions that this digit depends on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from puzzlefarm.games.sudoku import grades
from puzzlefarm.games.sudoku.candidates import Candidate, CandidateGrid, Candidates, rivals_of
from puzzlefarm.games.sudoku.chains import forcing_chains
from puzzlefarm.games.sudoku.geometry import Places, crossing_lines, peers_of, units_of
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Pattern
from puzzlefarm.games.sudoku.short_chains import Chain, colour_path, shortest_chain
from puzzlefarm.games.sudoku.singles import write_singles
from puzzlefarm.games.sudoku.solver import eliminate
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots


@dataclass(frozen=True, slots=True)
class Deduction:
    """One use of a technique, with the squares, digits and units of its pattern."""

    technique: int
    places: Places
    digits: tuple[int, ...]
    units: tuple[int, ...]
    premises: Candidates
    """The candidates that must be gone for the pattern to hold."""
    struck: Candidates = frozenset()
    """The candidates that it rules out."""
    chain: Chain | None = None


def deductions_to_a_digit(grid: CandidateGrid) -> list[Deduction]:
    """Return the eliminations that the next single needs and then that single, or nothing if none is found.

    Each strikes only candidates that those before it have left.
    """
    made: list[tuple[Deduction, Candidates]] = []
    ahead = grid
    while (single := ahead.single()) is None:
        techniques = range(grades.LOCKED_CANDIDATES, len(grades.TECHNIQUES))
        found = next(filter(None, (deductions_by(ahead, technique) for technique in techniques)), None)
        if found is None:
            return []
        for deduction in found:
            made.append((deduction, deduction.struck & ahead.candidates))
            ahead = ahead.without(deduction.struck)
    (place, digit), constraint = single
    units = () if constraint.unit is None else (constraint.unit,)
    technique = grades.HIDDEN_SINGLE if units else grades.NAKED_SINGLE
    needed = [Deduction(technique, (place,), (digit,), units, constraint.ways - {(place, digit)})]
    wanted = needed[0].premises
    for deduction, newly_struck in reversed(made):
        if newly_struck & wanted:
            needed.append(deduction)
            wanted = wanted - deduction.struck | deduction.premises
    left, in_order = grid.candidates, []
    for deduction in reversed(needed):
        in_order.append(replace(deduction, struck=deduction.struck & left))
        left -= deduction.struck
    return in_order


def deductions_by(grid: CandidateGrid, technique: int) -> list[Deduction]:
    """Return one use of a technique above singles, or some of the shortest chains.

    Each has all that it rules out as `struck`, whether or not the grid still has those candidates.
    """
    marks = [0] * MARK_SLOTS
    for place, digit in (*grid.candidates, *enumerate(grid.squares)):
        marks[digit] |= 1 << place
    pattern, after = apply_technique(grid.side, as_words(marks), technique)
    false = frozenset((place, digit) for place, digit in grid.candidates if not after[digit] >> place & 1)
    if not false:
        return []
    if technique == grades.FORCING_CHAIN:
        return list(_by_chains(grid, false))
    places, digits, units = (tuple(members(bits)) for bits in pattern)
    if technique == grades.SIMPLE_COLOURING:
        places, units = colour_path(grid, digits[0], places)
    return [_by_pattern(grid, technique, places, digits, units)]


def _by_pattern(
    grid: CandidateGrid, technique: int, places: Places, digits: tuple[int, ...], units: tuple[int, ...]
) -> Deduction:
    side, all_units = grid.side, units_of(grid.side)
    whole_squares = frozenset(product(places, range(1, side + 1)))
    other_digits = whole_squares.difference(product(places, digits))
    other_places = frozenset(product({one for unit in units for one in all_units[unit]} - {*places}, digits))
    match technique:
        case grades.NAKED_PAIR | grades.NAKED_TRIPLE:
            premises, struck = other_digits, other_places
        case grades.HIDDEN_PAIR | grades.HIDDEN_TRIPLE:
            premises, struck = other_places, other_digits
        case grades.X_WING | grades.SWORDFISH:
            crossed = {one for line in crossing_lines(side, units, places) for one in all_units[line]}
            premises, struck = other_places, frozenset(product(crossed - {*places}, digits)) - other_places
        case grades.XY_WING | grades.XYZ_WING:
            holders = [place for place in places if (place, digits[0]) in grid.candidates]
            premises, struck = whole_squares - grid.candidates, _seen_by_all(side, holders, digits[0])
        case grades.SIMPLE_COLOURING:
            links = ({*all_units[unit]} - {*places[index : index + 2]} for index, unit in enumerate(units))
            premises = frozenset(product(set().union(*links), digits))
            struck = _seen_by_all(side, [places[0], places[-1]], digits[0])
        case _:
            premises, struck = other_places, _seen_by_all(side, list(places), digits[0]) - other_places
    return Deduction(technique, places, digits, units, premises, struck)


def _seen_by_all(side: int, places: list[int], digit: int) -> Candidates:
    return frozenset(product(set.intersection(*({*peers_of(side)[place]} for place in places)), [digit]))


def _by_chains(grid: CandidateGrid, false: Candidates) -> Iterator[Deduction]:
    """Strike false candidates one at a time until a single appears.

    Those whose removal leaves a single go first, and then those with shorter chains.
    """
    while false and not grid.single():
        pairs = [ways for one in grid.constraints if len(ways := one.ways & grid.candidates) == 2]
        chains = (shortest_chain(grid, one) for one in sorted(false & frozenset().union(*pairs) or false))
        chain = min(chains, key=lambda one: len(one.links))
        premises, gone = set[Candidate](), set(chain.links)
        for link, constraint in zip(chain.links, chain.constraints, strict=True):
            gone |= rivals_of(grid.side, link)
            premises |= constraint.ways - gone
        places, struck = tuple(place for place, _ in chain.links), frozenset(chain.links[:1])
        yield Deduction(
            grades.FORCING_CHAIN, places, (chain.links[0][1],), (), frozenset(premises), struck, chain
        )
        grid, false = grid.without(struck), false - struck


@entry_kernel
def apply_technique(side: int, words: Words, technique: int) -> tuple[Pattern, tuple[Bits, ...]]:
    """Apply a technique once. Return its pattern, which singles and chains lack, and the new marks."""
    marks, pattern = slots(MARK_SLOTS, nothing()), Pattern(nothing(), 0, 0)
    for index in range(MARK_SLOTS):
        marks[index] = bits_at(words, index)
    if technique <= grades.NAKED_SINGLE:
        write_singles(side, marks, technique == grades.HIDDEN_SINGLE)
    elif technique == grades.FORCING_CHAIN:
        forcing_chains(side, marks, True)
    else:
        pattern = eliminate(side, marks, technique)
    low = marks[EMPTY], marks[1], marks[2], marks[3], marks[4]
    return pattern, (*low, marks[5], marks[6], marks[7], marks[8], marks[9])
