"""The solver one step at a time, for hints: what each step strikes out, and what it rests on."""

from dataclasses import dataclass
from itertools import product

from puzzlefarm.games.sudoku.chains import forcing_chains
from puzzlefarm.games.sudoku.geometry import peers_of, units_of
from puzzlefarm.games.sudoku.grades import (
    FORCING_CHAIN,
    HIDDEN_SINGLE,
    NAKED_PAIR,
    NAKED_SINGLE,
    NAKED_TRIPLE,
    XY_WING,
    XYZ_WING,
)
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Step
from puzzlefarm.games.sudoku.singles import HIDDEN, NAKED, wave
from puzzlefarm.games.sudoku.solver import eliminate
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots

Candidate = tuple[int, int]
"""A place and a digit."""
Candidates = frozenset[Candidate]

_READ_SQUARES = (NAKED_PAIR, NAKED_TRIPLE, XY_WING, XYZ_WING)
"""These rest on what a few squares can hold. The others rest on where a few units can hold a digit."""


@dataclass(frozen=True, slots=True)
class Demand:
    """A square needs a digit, or a unit a place for some digit: one of the `ways` must be true."""

    ways: Candidates
    unit: int | None = None


@dataclass(frozen=True, slots=True)
class Deduction:
    technique: int
    places: tuple[int, ...]
    digits: tuple[int, ...]
    units: tuple[int, ...]
    struck: Candidates
    rests_on: Candidates
    """It depends on an earlier deduction only if that struck one of these."""
    chain: tuple[Candidate, ...] = ()
    """The digit supposed, then those that it forces."""
    unmet: Demand | None = None
    """What the chain leaves no way to meet."""


class Pencil:
    """The candidates of a grid whose squares hold their digit, or 0."""

    def __init__(self, side: int, squares: list[int]) -> None:
        self.side, self.squares = side, squares
        digits = range(1, side + 1)
        self.candidates: Candidates = frozenset(
            (place, digit)
            for place, peers in enumerate(peers_of(side))
            if not squares[place]
            for digit in set(digits) - {squares[peer] for peer in peers}
        )
        demands = [
            Demand(frozenset(product(places, [digit])), unit)
            for unit, places in enumerate(units_of(side))
            for digit in digits
        ]
        demands += [Demand(frozenset(product([place], digits))) for place in range(side * side)]
        self.demands = [demand for demand in demands if demand.ways & self.candidates]

    def single(self) -> tuple[Candidate, Demand] | None:
        """The first in the order in which a player looks: boxes, rows, columns, then squares."""
        for demand in self.demands:
            if len(left := demand.ways & self.candidates) == 1:
                return min(left), demand
        return None

    def apply(self, technique: int) -> list[Deduction]:
        """Strike candidates by one use of a technique above singles, or by some of the shortest chains."""
        side, marks = self.side, [0] * MARK_SLOTS
        for place, digit in (*self.candidates, *enumerate(self.squares)):
            marks[digit] |= 1 << place
        step, after = apply_technique(side, as_words(marks), technique)
        struck = frozenset(
            (place, digit) for place, digit in self.candidates if not after[digit] >> place & 1
        )
        if not struck:
            return []
        if technique == FORCING_CHAIN:
            return self._strike_by_chains(struck)
        self.candidates -= struck
        places, digits, units = (tuple(members(bits)) for bits in step)
        if technique in _READ_SQUARES:
            rests_on = product(places, range(1, side + 1))
        else:
            rests_on = product([place for unit in units for place in units_of(side)[unit]], digits)
        return [Deduction(technique, places, digits, units, struck, frozenset(rests_on))]

    def _strike_by_chains(self, false: Candidates) -> list[Deduction]:
        """One at a time until a single shows: first those that bare one, and the shorter first."""
        pairs = [ways for demand in self.demands if len(ways := demand.ways & self.candidates) == 2]
        baring = frozenset().union(*pairs)
        made = []
        for candidate in sorted(false, key=lambda one: (one not in baring, len(self._chain(one).chain), one)):
            made.append(self._chain(candidate))
            self.candidates -= {candidate}
            if self.single():
                break
        return made

    def _chain(self, supposed: Candidate) -> Deduction:
        """Follow a false candidate's singles in turn, and keep those that the contradiction needs."""
        forced_by = {supposed: Demand(frozenset())}
        struck_by: dict[Candidate, Candidate] = {}
        left, waiting = set(self.candidates), [supposed]
        for place, digit in waiting:
            rivals = {
                *product([place], range(1, self.side + 1)),
                *product(peers_of(self.side)[place], [digit]),
            }
            for rival in (rivals - {(place, digit)}) & left:
                struck_by[rival] = place, digit
                left.remove(rival)
            for demand in self.demands:
                ways = demand.ways & left
                if not ways:
                    return _traced(demand, forced_by, struck_by)
                if len(ways) == 1 and min(ways) not in forced_by:
                    forced_by[min(ways)] = demand
                    waiting.append(min(ways))
        raise AssertionError("The solver strikes a candidate only if its singles end in a contradiction.")


def _traced(
    unmet: Demand, forced_by: dict[Candidate, Demand], struck_by: dict[Candidate, Candidate]
) -> Deduction:
    rests_on, needed = set(unmet.ways), {struck_by[way] for way in unmet.ways if way in struck_by}
    for link, demand in reversed(forced_by.items()):
        if link in needed:
            rests_on |= demand.ways
            needed |= {struck_by[way] for way in demand.ways - {link} if way in struck_by}
    chain = tuple(link for link in forced_by if link in needed)
    places = tuple(place for place, _ in chain)
    return Deduction(
        FORCING_CHAIN, places, (chain[0][1],), (), frozenset(chain[:1]), frozenset(rests_on), chain, unmet
    )


@entry_kernel
def apply_technique(side: int, words: Words, technique: int) -> tuple[Step, tuple[Bits, ...]]:
    """The pattern that one use of the technique took, if it takes one, and the marks that it leaves."""
    marks, step = slots(MARK_SLOTS, nothing()), Step(nothing(), 0, 0)
    for index in range(MARK_SLOTS):
        marks[index] = bits_at(words, index)
    if technique <= NAKED_SINGLE:
        wave(side, marks, HIDDEN if technique == HIDDEN_SINGLE else NAKED)
    elif technique == FORCING_CHAIN:
        forcing_chains(side, marks, True)
    else:
        step = eliminate(side, marks, technique)
    low = marks[EMPTY], marks[1], marks[2], marks[3], marks[4]
    return step, (*low, marks[5], marks[6], marks[7], marks[8], marks[9])
