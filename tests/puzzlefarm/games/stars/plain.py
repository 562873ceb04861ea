"""A slow checker written from the rules. It shares nothing with the kernels."""

from itertools import combinations


def clash(rows, a, b):
    touching = abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1
    return touching or a[0] == b[0] or a[1] == b[1] or rows[a[0]][a[1]] == rows[b[0]][b[1]]


def solutions(rows, stars=()):
    if len(stars) == len(rows):
        yield stars
        return
    for column in range(len(rows)):
        cell = len(stars), column
        if not any(clash(rows, cell, star) for star in stars):
            yield from solutions(rows, (*stars, cell))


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
