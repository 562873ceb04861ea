"""A slow reference solver that shares no code with the game. A grid is one string."""

from functools import cache
from itertools import combinations, permutations
from math import isqrt

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3)}


class Shape:
    def __init__(self, side):
        high, wide = BOXES[side]
        self.digits = "123456789"[:side]
        self.rows = [{r * side + c for c in range(side)} for r in range(side)]
        self.columns = [{r * side + c for r in range(side)} for c in range(side)]
        self.boxes = [
            {(top + r) * side + left + c for r in range(high) for c in range(wide)}
            for top in range(0, side, high)
            for left in range(0, side, wide)
        ]
        self.units = self.rows + self.columns + self.boxes
        self.sees = [set().union(*(u for u in self.units if p in u)) - {p} for p in range(side * side)]


@cache
def shape_of(area):
    return Shape(isqrt(area))


def candidates(grid):
    """Return the digits that each empty square may hold."""
    shape = shape_of(len(grid))
    return {p: set(shape.digits) - {grid[q] for q in shape.sees[p]} for p, c in enumerate(grid) if c == "."}


def written(shape, marks, place, digit):
    return {p: ds - {digit} if p in shape.sees[place] else ds for p, ds in marks.items() if p != place}


def solutions(grid):
    shape = shape_of(len(grid))

    def fill(grid, marks):
        if not marks:
            yield grid
            return
        p = min(marks, key=lambda p: len(marks[p]))
        for digit in sorted(marks[p]):
            yield from fill(grid[:p] + digit + grid[p + 1 :], written(shape, marks, p, digit))

    clash = any(c != "." and grid[q] == c for p, c in enumerate(grid) for q in shape.sees[p])
    return [] if clash else list(fill(grid, candidates(grid)))


def places_for(marks, unit, digit):
    return {p for p in unit if digit in marks.get(p, ())}


def single(shape, marks):
    for p, digits in marks.items():
        if len(digits) == 1:
            return p, min(digits)
    for unit in shape.units:
        for digit in shape.digits:
            if len(room := places_for(marks, unit, digit)) == 1:
                return min(room), digit
    return None


def subsets(shape, marks, count):
    for unit in shape.units:
        empty = unit & marks.keys()
        for group in combinations(empty, count):
            digits = set().union(*(marks[p] for p in group))
            others = set().union(*(marks[p] for p in empty - set(group)))
            if len(digits) == count:
                yield from ((p, d) for p in empty - set(group) for d in digits)
            if len(digits - others) == count:
                yield from ((p, d) for p in group for d in others)


def locked(shape, marks):
    for one, other in permutations(shape.units, 2):
        if len(one & other) > 1:
            for digit in shape.digits:
                if set() < places_for(marks, one, digit) <= other:
                    yield from ((p, digit) for p in other - one)


def fish(shape, marks, count):
    for digit in shape.digits:
        for lines, crossings in (shape.rows, shape.columns), (shape.columns, shape.rows):
            for group in combinations(
                filter(None, (places_for(marks, line, digit) for line in lines)), count
            ):
                base = set().union(*group)
                if len(cover := [line for line in crossings if line & base]) == count:
                    yield from ((p, digit) for line in cover for p in line - base)


def wings(shape, marks):
    for pivot, own in marks.items():
        for a, b in combinations([p for p in shape.sees[pivot] if len(marks.get(p, ())) == 2], 2):
            if len(shared := marks[a] & marks[b]) == 1:
                if own == marks[a] ^ marks[b]:
                    yield from ((p, *shared) for p in shape.sees[a] & shape.sees[b])
                if own == marks[a] | marks[b]:
                    yield from ((p, *shared) for p in shape.sees[a] & shape.sees[b] & shape.sees[pivot])


def colouring(shape, marks):
    for digit in shape.digits:
        links = [room for unit in shape.units if len(room := places_for(marks, unit, digit)) == 2]
        for start in set().union(*links):
            same, opposite = {start}, set()
            for _ in links:
                opposite |= {min(link - same) for link in links if link & same}
                same |= {min(link - opposite) for link in links if link & opposite}
            if any(shape.sees[p] & same for p in same):
                yield start, digit
            yield from ((p, digit) for p in marks if shape.sees[p] & same and shape.sees[p] & opposite)


def tier_needed(grid):
    """Return the tier that finishes the grid, or "more" if patterns are not enough."""
    shape, marks, needed = shape_of(len(grid)), candidates(grid), 0
    while marks:
        if found := single(shape, marks):
            marks = written(shape, marks, *found)
            continue
        pairs = locked(shape, marks), subsets(shape, marks, 2)
        patterns = (
            *(fish(shape, marks, count) for count in (2, 3)),
            *(subsets(shape, marks, 3), wings(shape, marks), colouring(shape, marks)),
        )
        for tier, techniques in enumerate((pairs, patterns), 1):
            if false := {(p, d) for found in techniques for p, d in found if d in marks.get(p, ())}:
                marks = {p: {d for d in ds if (p, d) not in false} for p, ds in marks.items()}
                needed = max(needed, tier)
                break
        else:
            return "more"
    return ("singles", "pairs", "patterns")[needed]
