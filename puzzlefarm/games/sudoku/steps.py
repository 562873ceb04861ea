"""Runs the solver one step at a time for hints, and records what each step removes and depends on."""

from dataclasses import dataclass
from itertools import product

from puzzlefarm.games.sudoku import grades
from puzzlefarm.games.sudoku.chains import forcing_chains
from puzzlefarm.games.sudoku.geometry import peers_of, units_of
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Step
from puzzlefarm.games.sudoku.singles import HIDDEN, NAKED, write_singles
from puzzlefarm.games.sudoku.solver import eliminate
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots

Candidate = tuple[int, int]
"""A place and a digit."""
Candidates = frozenset[Candidate]

_SQUARE_TECHNIQUES = (grades.NAKED_PAIR, grades.NAKED_TRIPLE, grades.XY_WING, grades.XYZ_WING)
"""These depend on the candidates of a few squares. The others depend on a digit's places in a few units."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """A square's need for a digit, or a unit's need for a place for one digit. One of `ways` must be true."""

    ways: Candidates
    unit: int | None = None


@dataclass(frozen=True, slots=True)
class Deduction:
    """One use of a technique: its pattern, and the candidates that it removed (`struck`)."""

    technique: int
    places: tuple[int, ...]
    digits: tuple[int, ...]
    units: tuple[int, ...]
    struck: Candidates
    premises: Candidates
    """The deduction depends on an earlier one only if that removed one of these candidates."""
    chain: tuple[Candidate, ...] = ()
    """The candidate that a forcing chain assumes, followed by those that it forces."""
    unmet: Constraint | None = None
    """The constraint that the chain leaves no way to meet."""


class CandidateGrid:
    """A grid's remaining candidates. `squares` has the digit of each square, or 0 if it is empty."""

    def __init__(self, side: int, squares: list[int]) -> None:
        self.side, self.squares = side, squares
        digits = range(1, side + 1)
        self.candidates: Candidates = frozenset(
            (place, digit)
            for place, peers in enumerate(peers_of(side))
            if not squares[place]
            for digit in set(digits) - {squares[peer] for peer in peers}
        )
        constraints = [
            Constraint(frozenset(product(places, [digit])), unit)
            for unit, places in enumerate(units_of(side))
            for digit in digits
        ]
        constraints += [Constraint(frozenset(product([place], digits))) for place in range(side * side)]
        self.constraints = [constraint for constraint in constraints if constraint.ways & self.candidates]

    def single(self) -> tuple[Candidate, Constraint] | None:
        """Return the first single in the order that a player looks: boxes, rows, columns, then squares."""
        for constraint in self.constraints:
            if len(left := constraint.ways & self.candidates) == 1:
                return min(left), constraint
        return None

    def apply(self, technique: int) -> list[Deduction]:
        """Remove candidates by one use of a technique above singles, or by some of the shortest chains."""
        side, marks = self.side, [0] * MARK_SLOTS
        for place, digit in (*self.candidates, *enumerate(self.squares)):
            marks[digit] |= 1 << place
        step, after = apply_technique(side, as_words(marks), technique)
        struck = frozenset(
            (place, digit) for place, digit in self.candidates if not after[digit] >> place & 1
        )
        if not struck:
            return []
        if technique == grades.FORCING_CHAIN:
            return self._strike_by_chains(struck)
        self.candidates -= struck
        places, digits, units = (tuple(members(bits)) for bits in step)
        if technique in _SQUARE_TECHNIQUES:
            premises = product(places, range(1, side + 1))
        else:
            premises = product([place for unit in units for place in units_of(side)[unit]], digits)
        return [Deduction(technique, places, digits, units, struck, frozenset(premises))]

    def _strike_by_chains(self, false: Candidates) -> list[Deduction]:
        """Remove false candidates one at a time until a single appears.

        Those whose removal leaves a single go first, and then those with shorter chains.
        """
        pairs = [ways for one in self.constraints if len(ways := one.ways & self.candidates) == 2]
        paired = frozenset().union(*pairs)
        made = []
        for candidate in sorted(false, key=lambda one: (one not in paired, len(self._chain(one).chain), one)):
            made.append(self._chain(candidate))
            self.candidates -= {candidate}
            if self.single():
                break
        return made

    def _chain(self, supposed: Candidate) -> Deduction:
        """Follow the singles that a false candidate forces, and keep those that the contradiction needs."""
        forced_by = {supposed: Constraint(frozenset())}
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
            for constraint in self.constraints:
                ways = constraint.ways & left
                if not ways:
                    return _trace_chain(constraint, forced_by, struck_by)
                if len(ways) == 1 and min(ways) not in forced_by:
                    forced_by[min(ways)] = constraint
                    waiting.append(min(ways))
        raise AssertionError("The solver strikes a candidate only if its singles end in a contradiction.")


def _trace_chain(
    unmet: Constraint, forced_by: dict[Candidate, Constraint], struck_by: dict[Candidate, Candidate]
) -> Deduction:
    """Work back from the unmet constraint to find the links that the contradiction needs."""
    premises, needed = set(unmet.ways), {struck_by[way] for way in unmet.ways if way in struck_by}
    for link, constraint in reversed(forced_by.items()):
        if link in needed:
            premises |= constraint.ways
            needed |= {struck_by[way] for way in constraint.ways - {link} if way in struck_by}
    chain = tuple(link for link in forced_by if link in needed)
    places = tuple(place for place, _ in chain)
    return Deduction(
        grades.FORCING_CHAIN,
        places,
        (chain[0][1],),
        (),
        frozenset(chain[:1]),
        frozenset(premises),
        chain,
        unmet,
    )


@entry_kernel
def apply_technique(side: int, words: Words, technique: int) -> tuple[Step, tuple[Bits, ...]]:
    """Apply a technique once. Return its pattern, which singles and chains lack, and the new marks."""
    marks, step = slots(MARK_SLOTS, nothing()), Step(nothing(), 0, 0)
    for index in range(MARK_SLOTS):
        marks[index] = bits_at(words, index)
    if technique <= grades.NAKED_SINGLE:
        write_singles(side, marks, HIDDEN if technique == grades.HIDDEN_SINGLE else NAKED)
    elif technique == grades.FORCING_CHAIN:
        forcing_chains(side, marks, True)
    else:
        step = eliminate(side, marks, technique)
    low = marks[EMPTY], marks[1], marks[2], marks[3], marks[4]
    return step, (*low, marks[5], marks[6], marks[7], marks[8], marks[9])
