"""A slow reference implementation of the rules of Lines. It takes a puzzle as a record's JSON."""

from itertools import pairwise


def is_well_formed(puzzle):
    shape, cells = puzzle["shape"], [tuple(cell) for line in puzzle["lines"] for cell in line]
    inside = [(r, c) for r, row in enumerate(shape) for c, square in enumerate(row) if square == "."]
    paths = all(
        len(line) > 1
        and all(sorted([abs(a[0] - b[0]), abs(a[1] - b[1])]) == [0, 1] for a, b in pairwise(line))
        for line in puzzle["lines"]
    )
    return paths and len(set(cells)) == len(cells) and set(cells) <= set(inside)


def can_leave(puzzle, index, there):
    (neck_row, neck_column), (row, column) = puzzle["lines"][index][-2:]
    for other in there:
        for r, c in puzzle["lines"][other]:
            if r == row == neck_row and (c - column) * (column - neck_column) > 0:
                return False
            if c == column == neck_column and (r - row) * (row - neck_row) > 0:
                return False
    return True


def waves(puzzle):
    """Return the sizes of the waves, or None if the shape cannot be cleared."""
    there, sizes = set(range(len(puzzle["lines"]))), []
    while there:
        free = {index for index in there if can_leave(puzzle, index, there)}
        if not free:
            return None
        there -= free
        sizes.append(len(free))
    return sizes


def clears(puzzle, order):
    whole = sorted(order) == list(range(len(puzzle["lines"])))
    return whole and all(can_leave(puzzle, index, order[turn:]) for turn, index in enumerate(order))
