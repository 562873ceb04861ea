"""A slow reference Slidesmith, written from the rules.

It shares no code with the game, and reads only JSON.
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

CELLS = [(row, column) for row in range(5) for column in range(5)]
WAYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class TooFar(Exception):
    """A round costs more than this slow search will look."""


def walls_of(run):
    return {frozenset(map(tuple, wall)) for wall in run["walls"]}


def doors(cell, walls):
    beside = [(cell[0] + down, cell[1] + right) for down, right in WAYS]
    return [other for other in beside if other in CELLS and frozenset((cell, other)) not in walls]


@cache
def _lines_from(gap, walls):
    """Give, for each direction, the cells from the gap up to a wall or the rim."""
    lines = []
    for down, right in WAYS:
        line = [gap]
        while (tile := (line[-1][0] + down, line[-1][1] + right)) in doors(line[-1], walls):
            line.append(tile)
        lines.append([CELLS.index(cell) for cell in line])
    return lines


def moves(board, walls):
    """Give each legal tap, with the board that it leaves. A board is its rows, joined."""
    result = {}
    for line in _lines_from(CELLS[board.index(".")], frozenset(walls)):
        tiles = list(board)
        for gap, tile in pairwise(line):
            tiles[gap], tiles[tile] = tiles[tile], "."
            result[CELLS[tile]] = "".join(tiles)
    return result


@cache
def _anywhere(pattern):
    """Match by regular expression, in which a dot matches anything, as it does in a pattern."""
    placings = (
        "." * (top * 5 + left) + ("." * (5 - len(pattern[0]))).join(pattern)
        for top in range(6 - len(pattern))
        for left in range(6 - len(pattern[0]))
    )
    return re.compile("|".join(placings))


def matches(board, pattern):
    return bool(_anywhere(tuple(pattern)).match(board))


def finishes(board, pattern, walls, most=5):
    """Return the cost, and the boards that shortest finishes leave."""
    level, seen = {board}, {board}
    for cost in range(most + 1):
        if made := {one for one in level if matches(one, pattern)}:
            return cost, made
        if cost < most:
            level = {after for one in level for after in moves(one, walls).values()} - seen
            seen |= level
    raise TooFar


def frontiers(run):
    """Give the starting frontier, and then the one that each round leaves."""
    result = [{"".join(run["board"])}]
    for pattern in run["patterns"]:
        result.append({end for board in result[-1] for end in finishes(board, pattern, walls_of(run))[1]})
    return result


def _ends(wall):
    (row, column), (next_row, next_column) = sorted(wall)
    return {(next_row, next_column), (row + 1, column + 1)}


def bars(walls):
    """Return each bar as the list of its walls."""
    result = []
    for wall in walls:
        touched = [bar for bar in result if any(_ends(wall) & _ends(other) for other in bar)]
        result = [bar for bar in result if bar not in touched]
        result.append([wall, *(other for bar in touched for other in bar)])
    return result


def _connected(cells, walls):
    reached = [cells[0]]
    for cell in reached:
        reached += [other for other in doors(cell, walls) if other in cells and other not in reached]
    return len(reached) == len(cells)


def legal_walls(walls):
    touches = []
    for bar in bars(walls):
        points = Counter(point for wall in bar for point in _ends(wall))
        if max(points.values()) > 2 or len(points) != len(bar) + 1:
            return False
        touches.append(sum(0 in point or 5 in point for point in points))
    return (
        max(touches, default=0) == 1
        and all(len(doors(cell, walls)) >= 2 for cell in CELLS)
        and _connected(CELLS, walls)
        and all(_connected([cell for cell in CELLS if cell != gone], walls) for gone in CELLS)
    )


def solves(run, taps):
    board = "".join(run["board"])
    for pattern, cells in zip(run["patterns"], taps, strict=True):
        for cell in cells:
            board = moves(board, walls_of(run)).get(tuple(cell))
            if board is None:
                return False
        if not matches(board, pattern):
            return False
    return True


def judge(run, taps=None):
    """Return the problems, and the costs if no finish is wrong."""
    walls, patterns = walls_of(run), run["patterns"]
    problems = set() if legal_walls(walls) else {"illegal-walls"}
    if any(patterns.count(pattern) > 1 for pattern in patterns):
        problems.add("repeated-pattern")
    if taps is not None and not solves(run, taps):
        problems.add("wrong-solution")
    frontier, costs = {"".join(run["board"])}, []
    for pattern in patterns:
        results = [finishes(board, pattern, walls) for board in frontier]
        if len({cost for cost, _ in results}) > 1:
            return problems | {"wrong-finish"}, None
        costs.append(results[0][0])
        if costs[-1] == 0:
            problems.add("already-matched")
        if any(finishes(board, pattern, set())[0] != costs[-1] for board in frontier):
            problems.add("walls-change-cost")
        frontier = {end for _, ends in results for end in ends}
    if sum(costs) != run["par"]:
        problems.add("wrong-par")
    if taps is not None and sum(map(len, taps)) > sum(costs):
        problems.add("wrong-solution")
    return problems, costs
