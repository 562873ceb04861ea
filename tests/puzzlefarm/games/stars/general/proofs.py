"""Checks the general solver's steps by brute force, from the units and numbers that their sentences name."""

from itertools import combinations

from puzzlefarm.games.stars.general.reasons import steps_to_a_star
from puzzlefarm.games.stars.model import Position
from puzzlefarm.games.stars.units import play
from tests.puzzlefarm.games.stars import plain


def cell_of(named):
    return named.values["row"] - 1, named.values["column"] - 1


def number_of(named):
    return named.values.get("count", 1)


def room(squares, most):
    """Return how many stars fit in the squares without touching, up to `most`."""
    fitting = (some for count in range(most, -1, -1) for some in combinations(squares, count))
    return len(next(some for some in fitting if not any(plain.touch(*two) for two in combinations(some, 2))))


class Prover:
    def __init__(self, puzzle):
        self.puzzle, self.regions = puzzle, plain.units(puzzle.regions)[2]

    def checked_steps(self, stars=(), empty=()):
        """Follow the solver until it stops, check each step, and return the steps and the stars."""
        position, steps = Position(stars=tuple(stars), empty=tuple(empty)), []
        marked = plain.Marked.blank(self.puzzle.regions, self.puzzle.stars).crossed(empty)
        for star in stars:
            marked = marked.starred(star)
        while found := [step for _, step in steps_to_a_star(self.puzzle, position)]:
            for step in found:
                marked, position = self.after(marked, step), play(self.puzzle, position, step.moves)
            steps += found
        return steps, position.stars

    def after(self, marked, step):
        cells, [kind] = {move.cell for move in step.moves}, {move.kind for move in step.moves}
        assert cells <= marked.open
        assert step.cells
        starred, crossed = self.refuted(marked, step) if step.chain else self.decided(marked, step)
        if kind == "rule-out":
            assert cells <= crossed
            return marked.crossed(cells)
        assert cells <= starred
        for cell in cells:
            marked = marked.starred(cell)
        return marked

    def refuted(self, marked, step):
        first, *links, last = step.chain
        [star] = [move.cell for move in first.moves]
        marked = marked.starred(star)
        for link in links:
            assert not link.chain
            if link.rule in ("no-touching", "full-unit"):
                assert not {move.cell for move in link.moves} & marked.open
            else:
                marked = self.after(marked, link)
        assert last.rule.startswith("stars-in-each-")
        assert self.is_broken(marked, last.reason.message, last.reason.values)
        return set(), {star}

    def decided(self, marked, step):
        """Return the squares that a step's reason stars, and those that it closes."""
        key, values = step.reason.message, step.reason.values
        if key == "shared":
            units, within = self.units(values["units"]), self.units(values["within"])
            assert set(step.cells) == set().union(*units) & marked.open <= set().union(*within)
            assert marked.needed(*units) == marked.needed(*within) == number_of(values["stars"])
            return set(), set().union(*within) - set().union(*units)
        if step.rule == "band-count":
            return marked.agreed(self.ways_in_band(marked, key, values))
        if step.rule == "last-square":
            assert set(step.cells) in marked.every_unit
            left = set(step.cells) & marked.open
            return left if len(left) == marked.needed(set(step.cells)) else set(), set()
        units = self.units(values.get("units") or values["unit"])
        assert set(step.cells) == set().union(*units) & marked.open
        assert marked.needed(*units) == number_of(values["stars"])
        return marked.agreed(marked.ways(set(step.cells), marked.needed(*units)))

    def is_broken(self, marked, key, values):
        if key in ("band-at-most", "band-at-least"):
            return not self.ways_in_band(marked, key, values)
        units = self.units(values.get("unit") or values["band"])
        squares, wanted = set().union(*units) & marked.open, marked.needed(*units)
        assert wanted == number_of(values["stars"])
        if key == "band-overfull":
            return (
                sum(self.limits(marked, squares, one)[0] for one in self.regions) >= values["count"] > wanted
            )
        if key == "band-short":
            return (
                sum(self.limits(marked, squares, one)[1] for one in self.regions) <= values["count"] < wanted
            )
        assert (room(squares, wanted) == wanted) == (key == "would-overfill")
        return not any(marked.ways(squares, wanted))

    def ways_in_band(self, marked, key, values):
        lines, [region] = self.units(values["band"]), self.units(values["region"])
        band, sign = set().union(*lines), 1 if key == "band-at-most" else -1
        others = sum(self.limits(marked, band, one)[sign < 0] for one in self.regions if one != region)
        assert others == values["others"]
        assert others + values["share"] == marked.needed(*lines) == number_of(values["stars"])
        ways = marked.ways(region, marked.needed(region))
        return [way for way in ways if sign * (len((way.stars - marked.stars) & band) - values["share"]) <= 0]

    def limits(self, marked, band, region):
        """Return the fewest and the most stars that a region can still put in a band."""
        left, wanted = region & marked.open, marked.needed(region)
        return wanted - room(left - band, wanted), room(left & band, wanted)

    def units(self, named):
        values, every = named.values, range(self.puzzle.side)
        if named.message.startswith("region"):
            cells = map(cell_of, values.get("squares") or [values["square"]])
            return [region for cell in cells for region in self.regions if cell in region]
        step = 1 if named.message.startswith("row") else -1
        return [
            {(line - 1, one)[::step] for one in every} for line in values.get("numbers") or [values["number"]]
        ]
