"""A slow checker written from the rules. It shares nothing with the kernels."""

from itertools import combinations


def touch(a, b):
    return abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1


def clash(rows, a, b):
    """Return whether two squares of a one-star board cannot both have a star."""
    return touch(a, b) or a[0] == b[0] or a[1] == b[1] or rows[a[0]][a[1]] == rows[b[0]][b[1]]


def solutions(rows, count=1, stars=()):
    """Yield every solution with `count` stars in each unit, by filling one row after another."""
    row, names = len(stars) // count, [rows[one[0]][one[1]] for one in stars]
    if any(names.count(name) < count for name in set("".join(rows)) - set("".join(rows[row:]))):
        return
    if row == len(rows):
        yield stars
        return
    columns = [column for _, column in stars]
    for column in range(columns[-1] + 1 if len(stars) % count else 0, len(rows)):
        has_room = columns.count(column) < count and names.count(rows[row][column]) < count
        if has_room and not any(touch((row, column), star) for star in stars[-2 * count :]):
            yield from solutions(rows, count, (*stars, (row, column)))


def units(rows):
    """Return the rows, the columns and the regions, each as a list of sets of cells."""
    cells = [(row, column) for row in range(len(rows)) for column in range(len(rows))]
    keys = lambda cell: cell[0], lambda cell: cell[1], lambda cell: rows[cell[0]][cell[1]]
    return [[{cell for cell in cells if key(cell) == one} for one in set(map(key, cells))] for key in keys]


def finishes(rows, with_groups):
    """Return whether crossing out, by trying every square and every group, leaves only the stars."""
    across, down, regions = units(rows)
    left, before = set().union(*across), None
    while left != before and len(left) > len(rows):
        before = set(left)
        for unit in across + down + regions:
            left -= {cell for cell in left - unit if all(clash(rows, cell, one) for one in unit & left)}
        if with_groups and left == before:
            for count in range(2, len(rows)):
                for group in combinations(regions, count):
                    squares = left & set().union(*group)
                    for lines in across, down:
                        if len(met := [line for line in lines if line & squares]) == count:
                            left -= set().union(*met) - squares
    return len(left) == len(rows)


def is_connected(region):
    component = [min(region)]
    for row, column in component:
        component += region & {
            (row - 1, column),
            (row + 1, column),
            (row, column - 1),
            (row, column + 1),
        } - set(component)
    return len(component) == len(region)


class Marked:
    """A board with `count` stars in each unit, and the stars and open squares of a position on it."""

    def __init__(self, every_unit, count, stars, open_):
        self.every_unit, self.count, self.stars, self.open = every_unit, count, stars, open_

    @classmethod
    def blank(cls, rows, count):
        every_unit = [unit for kind in units(rows) for unit in kind]
        return cls(every_unit, count, frozenset(), set().union(*every_unit))

    def starred(self, star):
        stars = self.stars | {star}
        full = [unit for unit in self.every_unit if star in unit and len(unit & stars) == self.count]
        open_ = {cell for cell in self.open if not touch(cell, star)}.difference(*full)
        return Marked(self.every_unit, self.count, stars, open_)

    def crossed(self, cells):
        return Marked(self.every_unit, self.count, self.stars, self.open - set(cells))

    def needed(self, *some):
        return sum(self.count - len(unit & self.stars) for unit in some)

    def ways(self, squares, wanted):
        """Yield the position after each way to add `wanted` stars among the squares."""
        if not wanted:
            yield self
            return
        for cell in squares & self.open:
            yield from self.starred(cell).ways({one for one in squares if one > cell}, wanted - 1)

    def agreed(self, ways):
        """Return the squares that all the ways star, and those that they all close."""
        ways = list(ways)
        starred = self.open.intersection(*(way.stars for way in ways))
        return starred, self.open.difference(*(way.stars | way.open for way in ways))
