"""Verifies steps, as JSON, from the rules alone. `marks` maps each known square to "#" or "~"."""

from functools import cache
from types import SimpleNamespace

from tests.puzzlefarm.games.ships.plain import AROUND, placements


def moves_of(step):
    return {tuple(move["cell"]): "#" if move["kind"] == "place" else "~" for move in step["moves"]}


def all_follow(puzzle, marks, steps):
    for step in steps:
        if not follows(puzzle, marks, step):
            return False
        marks = marks | moves_of(step)
    return True


def follows(puzzle, marks, step):
    """A move follows if its opposite breaks a rule. Only fleet counting may look beyond the step's cells."""
    rule, moves, cells = step["rule"], moves_of(step), {tuple(cell) for cell in step["cells"]}
    opposites = [{cell: "~" if symbol == "#" else "#"} for cell, symbol in moves.items()]
    if rule == "lookahead":
        first, *links = step["chain"]
        supposed = marks | moves_of(first)
        return (
            [moves_of(first)] == opposites and not links[-1]["moves"] and all_follow(puzzle, supposed, links)
        )
    if rule in ("no-fit", "unfinished-ship", "only-places", "overlap", "fleet"):
        return _fleet_shows(puzzle, marks, step)
    seen = {cell: marks[cell] for cell in cells if cell in marks}
    broken = _line_broken if "line" in rule else _shape_broken
    return all(broken(puzzle, seen | opposite, cells) for opposite in opposites or [{}])


def _lines(puzzle):
    height, width = len(puzzle.rows), len(puzzle.cols)
    rows = [({(r, c) for c in range(width)}, count) for r, count in enumerate(puzzle.rows)]
    return rows + [({(r, c) for r in range(height)}, count) for c, count in enumerate(puzzle.cols)]


def _line_broken(puzzle, marks, _):
    for line, count in _lines(puzzle):
        symbols = [marks.get(cell) for cell in line]
        if not symbols.count("#") <= count <= len(line) - symbols.count("~"):
            return True
    return False


@cache
def _ships(height, width, given, length):
    """Each ship's symbols by square, and the squares that it touches."""
    board = SimpleNamespace(rows=[0] * height, cols=[0] * width, given=given)
    return [
        (ship, {(r + down, c + right) for r, c in ship for down, right in AROUND} - set(ship))
        for ship in placements(board, length)
    ]


def _fitting(puzzle, marks, given, length):
    pieces, water = ({cell for cell in marks if marks[cell] == symbol} for symbol in "#~")
    ships = _ships(len(puzzle.rows), len(puzzle.cols), given, length)
    return [(ship, near) for ship, near in ships if water.isdisjoint(ship) and near.isdisjoint(pieces)]


def _shape_broken(puzzle, marks, cells):
    """Whether one of the pieces is in no ship of any fleet. Three squares are enough to show any shape."""
    blank = ("." * len(puzzle.cols),) * len(puzzle.rows)
    ships = [ship for length in (1, 2, 3) for ship, _ in _fitting(puzzle, marks, blank, length)]
    return any(
        not any((r, c) in ship and puzzle.given[r][c] in (".", "#", ship[r, c]) for ship in ships)
        for r, c in cells
        if marks.get((r, c)) == "#"
    )


def _fleet_shows(puzzle, marks, step):
    found, berths, lines = {}, {}, _lines(puzzle)
    pieces = {cell for cell in marks if marks[cell] == "#"}
    unknown = {cell for line, _ in lines for cell in line} - set(marks)
    for length in range(1, max(puzzle.fleet) + 1):
        found[length], berths[length] = [], []
        for ship, near in _fitting(puzzle, marks, puzzle.given, length):
            along = [(line, count) for line, count in lines if line >= set(ship)]
            ends = {cell for line, _ in along for cell in line & near}
            if pieces >= set(ship) and unknown.isdisjoint(ends):
                found[length].append((ship, near))
            elif all(len(line & pieces | set(ship)) <= count for line, count in along):
                berths[length].append((ship, near))
    missing = {length: puzzle.fleet.count(length) - len(found[length]) for length in found}
    values = step["values"].get("fault", step)["values"]
    moves = moves_of(step)
    if "length" in values:
        ships, wanted = berths[values["length"]], missing[values["length"]]
        if not moves:
            return not 0 <= wanted <= len(ships)
        # A square is settled if too few berths would be left were it the other.
        return all(
            sum(cell not in (ship if symbol == "#" else near) for ship, near in ships) < wanted
            for cell, symbol in moves.items()
        )
    cell = tuple(number - 1 for number in values["cell"]["values"].values())
    options = [one for length in found for one in found[length] + berths[length] * (missing[length] > 0)]
    through = [ship for ship, _ in options if cell in ship]
    if step["rule"] == "no-fit":
        return moves == {cell: "~"} and not through
    return cell in pieces and all(moves and set(moves) <= set(ship) for ship in through)
