"""The techniques and the broken rules as probes, each of which explains one deduction in plain Python.

They prove just what the kernels in `techniques` and `berths` do, which are too fast to keep their reasons.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from puzzlefarm.games.ships.marks import Layout, Line, Marks, Placement, corners_of, ships_at, water_at
from puzzlefarm.games.ships.model import BOTTOM_END, LEFT_END, MIDDLE, RIGHT_END, SINGLE, TOP_END
from puzzlefarm.kit.cells import Cell, beside
from puzzlefarm.kit.proofs import Probe
from puzzlefarm.steps import Blank, Phrase, Step, cell_phrase, phrase

Probes = list[Probe[Marks]]

BASIC_TIERS = 4
"""So many of the tiers ignore the fleet."""

_ENDS = (BOTTOM_END, RIGHT_END, LEFT_END, TOP_END)
"""The ends whose ships go on to each of the squares that `beside` gives."""


def tiers_of(layout: Layout) -> list[tuple[bool, Probes]]:
    """Return each technique's probes, in the order in which to try them, with whether they place pieces."""
    lines, cells = layout.rows + layout.columns, layout.given
    return [
        (True, [partial(_ship_end, cell) for cell in cells if cells[cell] in (*_ENDS, MIDDLE)]),
        (True, [partial(_forced_line, line) for line in lines]),
        (False, [partial(_full_line, line) for line in lines]),
        (False, [partial(_water_round, cell) for cell in cells]),
        (False, [partial(_no_fit, cell) for cell in cells]),
        (True, [partial(_unfinished_ship, cell) for cell in cells]),
        (True, [partial(_only_places, length) for length in layout.fleet]),
        (True, [partial(_always_covered, length) for length in layout.fleet]),
        (False, [partial(_always_touched, length) for length in layout.fleet]),
    ]


def faults_of(layout: Layout) -> Probes:
    cells = layout.given
    return [
        *(partial(_broken_line, line) for line in layout.rows + layout.columns),
        *(partial(_touching, cell) for cell in cells),
        *(partial(_wrong_shape, cell) for cell in cells if cells[cell] in (*_ENDS, MIDDLE, SINGLE)),
        *(partial(_wrong_fleet, length) for length in layout.of_length),
        *(partial(_stray_piece, cell) for cell in cells),
    ]


def _full_line(line: Line, marks: Marks) -> Step | None:
    pieces = line.cells & marks.ships
    if len(pieces) != line.target or not (rest := marks.open_among(line.cells)):
        return None
    if not pieces:
        return Step("full-line", phrase("empty-line", line=line.name), rest, water_at(rest))
    reason = phrase("full-line", line=line.name, pieces=_pieces(line))
    return Step("full-line", reason, sorted(pieces), water_at(rest))


def _forced_line(line: Line, marks: Marks) -> Step | None:
    if len(line.cells - marks.water) != line.target or not (rest := marks.open_among(line.cells)):
        return None
    reason = phrase("forced-line", line=line.name, pieces=_pieces(line))
    return Step("forced-line", reason, sorted(line.cells), ships_at(rest))


def _water_round(cell: Cell, marks: Marks) -> Step | None:
    if cell not in marks.ships:
        return None
    shape = marks.layout.given[cell]
    if not (water := marks.open_among(corners_of(cell) + _closed_sides(cell, shape))):
        return None
    message = "water-round-end" if shape in _ENDS else "water-at-corners"
    reason = phrase("water-round-single" if shape == SINGLE else message, cell=cell_phrase(cell))
    return Step("water-round", reason, [cell], water_at(water))


def _ship_end(cell: Cell, marks: Marks) -> Step | None:
    onward, blocked = _goes_on(cell, marks)
    if not (squares := marks.open_among(onward)):
        return None
    message = "middle-goes-on" if blocked else "end-goes-on"
    reason = phrase(message, cell=cell_phrase(cell), squares=_named(squares))
    cells = [cell, *(one for one in blocked if one in marks.water)]
    return Step("ship-end", reason, cells, ships_at(squares))


def _no_fit(cell: Cell, marks: Marks) -> Step | None:
    if cell in marks.ships or cell in marks.water or any(marks.berths(marks.layout.through[cell])):
        return None
    return Step("no-fit", phrase("no-fit", cell=cell_phrase(cell)), _room_at(cell, marks), water_at([cell]))


def _unfinished_ship(cell: Cell, marks: Marks) -> Step | None:
    if cell not in marks.ships:
        return None
    berths = list(marks.berths(marks.layout.through[cell]))
    if not (squares := marks.open_among(_common([berth.cells for berth in berths]))):
        return None
    reason = phrase("unfinished-ship", cell=cell_phrase(cell), squares=_named(squares))
    return Step("unfinished-ship", reason, _covered(berths), ships_at(squares))


def _only_places(length: int, marks: Marks) -> Step | None:
    berths = _berths_of(length, marks)
    if len(berths) != marks.missing(length) or not (squares := marks.open_among(_covered(berths))):
        return None
    names: dict[str, Blank] = {"length": length, "squares": _named(squares)}
    reason = (
        phrase("only-places", count=len(berths), **names) if berths[1:] else phrase("only-place", **names)
    )
    return Step("only-places", reason, _covered(berths + marks.found[length]), ships_at(squares))


def _always_covered(length: int, marks: Marks) -> Step | None:
    berths = _berths_of(length, marks)
    if not (squares := marks.open_among(_common([berth.cells for berth in berths]))):
        return None
    reason = phrase("overlap-covers", length=length, squares=_named(squares))
    return Step("overlap", reason, _covered(berths), ships_at(squares))


def _always_touched(length: int, marks: Marks) -> Step | None:
    berths = _berths_of(length, marks)
    if not (squares := marks.open_among(_common([berth.around for berth in berths]))):
        return None
    reason = phrase("overlap-touches", length=length, squares=_named(squares))
    return Step("overlap", reason, _covered(berths), water_at(squares))


def _broken_line(line: Line, marks: Marks) -> Step | None:
    if len(pieces := line.cells & marks.ships) > line.target:
        return _fault("line-count", phrase("too-many-pieces", line=line.name), pieces)
    if len(line.cells - marks.water) < line.target:
        return _fault(
            "line-count", phrase("too-few-pieces", line=line.name, pieces=_pieces(line)), line.cells
        )
    return None


def _touching(cell: Cell, marks: Marks) -> Step | None:
    for other in corners_of(cell) if cell in marks.ships else ():
        if other > cell and other in marks.ships:
            fault = phrase("touching", cell=cell_phrase(cell), other=cell_phrase(other))
            return _fault("no-touching", fault, [cell, other])
    return None


def _wrong_shape(cell: Cell, marks: Marks) -> Step | None:
    onward, _ = _goes_on(cell, marks)
    wrong = [one for one in _closed_sides(cell, marks.layout.given[cell]) if one in marks.ships]
    if not (wrong := wrong or list(filter(marks.is_blocked, onward))):
        return None
    cells = [cell, *(one for one in wrong if one in marks.layout.given)]
    return _fault("given-shape", phrase("wrong-shape", cell=cell_phrase(cell)), cells)


def _wrong_fleet(length: int, marks: Marks) -> Step | None:
    if (missing := marks.missing(length)) < 0:
        return _fault("fleet", phrase("surplus-ship", length=length), _covered(marks.found[length]))
    if len(berths := list(islice(marks.berths(marks.layout.of_length[length]), missing))) < missing:
        return _fault(
            "fleet", phrase("unplaceable-ship", length=length), _covered(berths + marks.found[length])
        )
    return None


def _stray_piece(cell: Cell, marks: Marks) -> Step | None:
    placements = marks.layout.through[cell]
    if cell not in marks.ships or any(map(marks.is_found, placements)) or any(marks.berths(placements)):
        return None
    return _fault("fleet", phrase("stray-piece", cell=cell_phrase(cell)), _room_at(cell, marks))


def _fault(rule: str, fault: Phrase, cells: Iterable[Cell]) -> Step:
    return Step(rule, phrase("contradiction", fault=fault), sorted(cells))


def _closed_sides(cell: Cell, shape: str) -> list[Cell]:
    """Return the sides on which a given shape shows that its ship stops."""
    sides = zip(beside(cell), _ENDS, strict=True)
    return [side for side, end in sides if shape != end] if shape in (*_ENDS, SINGLE) else []


def _goes_on(cell: Cell, marks: Marks) -> tuple[list[Cell], list[Cell]]:
    """Return where a given piece's ship must go on, and for a middle the sides that block the other way."""
    shape, sides = marks.layout.given[cell], beside(cell)
    if shape in _ENDS:
        return [sides[_ENDS.index(shape)]], []
    up, left, right, down = sides
    onward, blocked = [], []
    for way, other in (([up, down], [left, right]), ([left, right], [up, down])) if shape == MIDDLE else ():
        if stops := list(filter(marks.is_blocked, way)):
            onward += other
            blocked += stops
    return onward, blocked


def _room_at(cell: Cell, marks: Marks) -> list[Cell]:
    """Return the squares that a ship through `cell` could reach before it meets water."""
    room = [cell]
    for down, right in beside((0, 0)):
        for distance in range(1, marks.layout.puzzle.fleet[0]):
            if marks.is_blocked(one := (cell[0] + distance * down, cell[1] + distance * right)):
                break
            room.append(one)
    return sorted(room)


def _berths_of(length: int, marks: Marks) -> list[Placement]:
    return list(marks.berths(marks.layout.of_length[length])) if marks.missing(length) > 0 else []


def _common(sets: Sequence[frozenset[Cell]]) -> frozenset[Cell]:
    return frozenset.intersection(*sets) if sets else frozenset()


def _covered(ships: Iterable[Placement]) -> list[Cell]:
    return sorted({cell for ship in ships for cell in ship.cells})


def _pieces(line: Line) -> Phrase:
    return phrase("one-piece") if line.target == 1 else phrase("pieces", count=line.target)


def _named(cells: Sequence[Cell]) -> Blank:
    """Name cells, as in "row 2 columns 3 and 4" where they lie in one line."""
    rows, columns = (sorted({cell[axis] + 1 for cell in cells}) for axis in (0, 1))
    if len(rows) == 1 < len(columns):
        return phrase("in-row", row=rows[0], columns=columns)
    if len(columns) == 1 < len(rows):
        return phrase("in-column", column=columns[0], rows=rows)
    return list(map(cell_phrase, cells))
