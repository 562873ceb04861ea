"""Turns the general solver's deductions into steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from puzzlefarm.games.stars.general.traces import TO_A_CONTRADICTION, TO_A_STAR, Traced, trace
from puzzlefarm.games.stars.grades import (
    BAND_COUNT,
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    LINE_GROUP,
    REGION_GROUP,
    SQUEEZE,
    TECHNIQUES,
    TWO_BY_TWO,
    WHAT_IF,
)
from puzzlefarm.games.stars.model import Position, Puzzle
from puzzlefarm.games.stars.phrases import (
    consequences,
    crosses,
    last_square,
    named,
    placings,
    squares_named,
    supposition,
)
from puzzlefarm.games.stars.units import Cells, kind_of, open_squares, play, squares_of, touching
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import Phrase, Step, cell_phrase, phrase


def steps_to_a_star(puzzle: Puzzle, position: Position) -> Iterator[tuple[tuple[int, ...], Step]]:
    """Yield the steps that the next star needs, each with the units that it is about."""
    for found in trace(puzzle, position, TO_A_STAR):
        # Only a position with a mistake breaks a rule by itself, and no step follows from that.
        parts = [] if found.broken else [found]
        if found.technique == BLOCKING_SQUARE:
            parts = [replace(found, crossed=frozenset([cell])) for cell in sorted(found.crossed)]
        for part in parts:
            step = _Scene(puzzle, position, part).step()
            yield part.units + part.others, step
            position = play(puzzle, position, step.moves)


def what_if(puzzle: Puzzle, position: Position, star: Cell) -> Step:
    """Return the step that crosses out a square, where a star leads the solver to a contradiction."""
    chain = [supposition(star)]
    position = play(puzzle, position, chain[0].moves)
    for found in trace(puzzle, position, TO_A_CONTRADICTION):
        chain.append(_Scene(puzzle, position, found).link())
        position = play(puzzle, position, chain[-1].moves)
    reason = phrase("what-if", square=cell_phrase(star))
    return Step(TECHNIQUES[WHAT_IF], reason, [star], crosses([star]), chain)


class _Scene:
    """A deduction, and the position in which it is made."""

    def __init__(self, puzzle: Puzzle, position: Position, found: Traced) -> None:
        self.puzzle, self.position, self.found = puzzle, position, found
        self.open_ = open_squares(puzzle, position)

    def step(self) -> Step:
        found = self.found
        if found.technique == WHAT_IF:
            return what_if(self.puzzle, self.position, min(found.crossed))
        if found.technique == BLOCKING_SQUARE:
            return self._blocking_square(min(found.crossed))
        return self.link()

    def link(self) -> Step:
        """Return the step without a chain, as a chain itself holds it."""
        found = self.found
        if found.broken:
            units = found.others if found.technique == BAND_COUNT and found.others else found.units
            rule = f"stars-in-each-{kind_of(self.puzzle, units[0])}"
            return Step(rule, self._contradiction(), sorted(self._cells()))
        moves = placings(found.starred) + crosses(found.crossed)
        return Step(TECHNIQUES[found.technique], self._reason(), sorted(self._cells()), moves)

    def _cells(self) -> Cells:
        found = self.found
        if found.broken or found.technique == LAST_SQUARE:
            return squares_of(self.puzzle, *found.units, *found.others)
        if found.technique == BAND_COUNT:
            return self._left(found.units + found.others)
        return self._left(found.others if found.technique == REGION_GROUP else found.units)

    def _reason(self) -> Phrase:
        found, technique = self.found, self.found.technique
        units, count = self._name(found.units), self._needed(found.units)
        stars, squares = _stars(count), squares_named(found.starred | found.crossed)
        if technique == LAST_SQUARE:
            if count == 1:
                return last_square(self.puzzle, found.units[0], min(found.starred))
            return phrase("last-squares", unit=units, stars=stars, squares=squares)
        if technique in (CONFINED_REGION, CONFINED_LINE, LINE_GROUP):
            return phrase(
                "shared", units=units, within=self._name(found.others), stars=stars, squares=squares
            )
        if technique == REGION_GROUP:
            return phrase(
                "shared", units=self._name(found.others), within=units, stars=stars, squares=squares
            )
        if technique in (TWO_BY_TWO, SQUEEZE):
            if found.starred:
                result = phrase("block-of-one", square=squares[0])
            else:
                result = phrase("block-rules-out", block=squares_named(found.focus), squares=squares)
            return phrase("blocks", units=units, stars=stars, count=count, result=result)
        result = phrase("every-way-uses" if found.starred else "every-way-rules-out", squares=squares)
        if technique == BAND_COUNT:
            return self._band_count(result)
        return phrase("still-needs", unit=units, stars=stars, result=result)

    def _band_count(self, result: Phrase) -> Phrase:
        found = self.found
        band, wanted, region = self._name(found.units), self._needed(found.units), self._name(found.others)
        if found.focus <= squares_of(self.puzzle, *found.units):
            key, share = "band-at-most", found.limit
        else:
            key, share = "band-at-least", self._needed(found.others) - found.limit
        stars, others = _stars(wanted), wanted - share
        return phrase(key, band=band, stars=stars, others=others, region=region, share=share, result=result)

    def _contradiction(self) -> Phrase:
        found = self.found
        units, wanted = self._name(found.units), self._needed(found.units)
        if found.technique == LAST_SQUARE:
            return _no_room(units, wanted, self._left(found.units))
        if found.technique == SQUEEZE:
            return phrase("too-few-blocks", band=units, stars=_stars(wanted))
        if found.technique == BAND_COUNT and found.others:
            return self._band_count(phrase("no-way"))
        given = found.limit if found.technique == BAND_COUNT else self._needed(found.others)
        key = "band-overfull" if given > wanted else "band-short"
        return phrase(key, band=units, stars=_stars(wanted), count=given)

    def _blocking_square(self, star: Cell) -> Step:
        puzzle, (unit,) = self.puzzle, self.found.units
        first, left, name = supposition(star), self._left([unit]), self._name([unit])
        supposed = _Scene(puzzle, play(puzzle, self.position, first.moves), self.found)
        remaining = supposed._left([unit])
        links = consequences(puzzle, supposed.position.stars, star, left - remaining - {star})
        reason = _no_room(name, supposed._needed([unit]), remaining)
        last = Step(f"stars-in-each-{kind_of(puzzle, unit)}", reason, sorted(squares_of(puzzle, unit)))
        reason = phrase("blocks-unit", square=cell_phrase(star), unit=name)
        return Step(TECHNIQUES[BLOCKING_SQUARE], reason, sorted(left), crosses([star]), [first, *links, last])

    def _left(self, units: Sequence[int]) -> Cells:
        return squares_of(self.puzzle, *units) & self.open_

    def _needed(self, units: Sequence[int]) -> int:
        placed = squares_of(self.puzzle, *units).intersection(self.position.stars)
        return self.puzzle.stars * len(units) - len(placed)

    def _name(self, units: Sequence[int]) -> Phrase:
        """Name units. A region is named by one of the cells to look at."""
        return named(self.puzzle, units, self._cells())


def _stars(count: int) -> Phrase:
    return phrase("one-star") if count == 1 else phrase("stars", count=count)


def _no_room(unit: Phrase, wanted: int, left: Cells) -> Phrase:
    """Say why a unit's stars do not fit. If they could be kept apart, they would overfill another unit."""
    can_be_apart = any(
        all(other not in touching(one) for one, other in combinations(cells, 2))
        for cells in combinations(left, wanted)
    )
    return phrase("would-overfill" if can_be_apart else "no-room", unit=unit, stars=_stars(wanted))
