"""Checks that a step follows from a position and the cells that it names, by the plain solver alone."""

from itertools import pairwise
from math import isqrt

from tests.puzzlefarm.games.sudoku import plain


def place_of(cell, grid):
    return cell[0] * isqrt(len(grid)) + cell[1]


def moves_of(step, grid):
    return [(place_of(move.cell, grid), str(move.value)) for move in step.moves]


def marks_of(grid, ruled_out):
    return {p: {d for d in ds if (p, d) not in ruled_out} for p, ds in plain.candidates(grid).items()}


def assert_follows(step, grid, ruled_out):
    shape, marks = plain.shape_of(len(grid)), marks_of(grid, ruled_out)
    named, moves = {place_of(cell, grid) for cell in step.cells}, moves_of(step, grid)
    assert moves
    assert all(digit in marks[place] for place, digit in moves)
    assert {move.kind for move in step.moves} == {"place" if step.rule.endswith("single") else "rule-out"}
    assert bool(step.chain) == (step.rule == "forcing-chain")
    if step.rule.endswith("single"):
        assert is_single(step.rule, named, *moves, grid, ruled_out)
    elif step.chain:
        assert_chain_is_sound_and_needs_every_link(step, grid, ruled_out)
    elif step.rule in ("xy-wing", "xyz-wing"):
        assert set(moves) <= set(plain.wings(shape, {place: marks[place] for place in named}))
    else:
        if step.rule == "simple-colouring":
            rooms = [plain.places_for(marks, unit, moves[0][1]) for unit in shape.units]
            assert all({place_of(cell, grid) for cell in link} in rooms for link in pairwise(step.cells))
        assert all(breaks_the_pattern(step.rule, shape, marks, named, *move) for move in moves)


def is_single(rule, named, move, grid, ruled_out):
    """Test a single on a grid that has only the digits and the eliminations of the named squares."""
    place, digit = move
    seen = "".join(letter if p in named else "." for p, letter in enumerate(grid))
    marks = marks_of(seen, {(p, d) for p, d in ruled_out if p in named})
    if rule == "naked-single":
        return marks[place] == {digit}
    return any(plain.places_for(marks, unit, digit) == {place} for unit in plain.shape_of(len(grid)).units)


def breaks_the_pattern(rule, shape, marks, named, place, digit):
    """Return whether, with this digit written, the named squares cannot give what is required of them."""
    needs = [{(p, d) for d in marks[p]} for p in named] if rule.startswith("naked") else []
    for one in set().union(*(marks[p] for p in named)):
        rooms = (plain.places_for(marks, unit, one) for unit in shape.units)
        needs += [{(p, one) for p in room} for room in rooms if set() < room <= named]

    def can_meet(needs, chosen):
        if not needs:
            return True
        return any(
            can_meet(needs[1:], {*chosen, (p, d)})
            for p, d in needs[0]
            if not any(e != d if q == p else e == d and q in shape.sees[p] for q, e in chosen)
        )

    return can_meet(needs, set()) and not can_meet(needs, {(place, digit)})


def filled(grid, links):
    letters = dict(links)
    return "".join(letters.get(place, letter) for place, letter in enumerate(grid))


def dead_ends(grid, ruled_out):
    """Return the name and the squares of each rule that can no longer be kept."""
    shape, marks = plain.shape_of(len(grid)), marks_of(grid, ruled_out)
    return [("digit-in-every-square", {place}) for place, digits in marks.items() if not digits] + [
        ("every-digit-in-a-unit", unit)
        for unit in shape.units
        if set(shape.digits) - set().union(*(marks.get(place, grid[place]) for place in unit))
    ]


def is_a_proof(links, grid, ruled_out):
    everywhere = set(range(len(grid)))
    return all(
        any(
            is_single(rule, everywhere, link, filled(grid, links[:index]), ruled_out)
            for rule in ("naked-single", "hidden-single")
        )
        for index, link in enumerate(links[1:], 1)
    ) and dead_ends(filled(grid, links), ruled_out)


def assert_chain_is_sound_and_needs_every_link(step, grid, ruled_out):
    first, *middle, last = step.chain
    links = moves_of(first, grid)
    assert (first.rule, links, list(last.moves)) == ("suppose", moves_of(step, grid), [])
    for link in middle:
        assert_follows(link, filled(grid, links), ruled_out)
        links += moves_of(link, grid)
    broken = {place_of(cell, grid) for cell in last.cells}
    assert (last.rule, broken) in dead_ends(filled(grid, links), ruled_out)
    assert [place_of(cell, grid) for cell in step.cells] == [place for place, _ in links]
    for index in range(1, len(links)):
        assert not is_a_proof(links[:index] + links[index + 1 :], grid, ruled_out)
