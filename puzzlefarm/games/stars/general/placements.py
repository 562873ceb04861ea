"""Finds what all the ways of placing a few stars in an area agree on.

A placement obeys all the rules: its stars do not touch, and overfill no unit. Placements are not listed. One
is found by backtracking, and it vouches for every square that it uses or leaves open. Each square that is
still in doubt then gets a search of its own.

These are the three placements of two stars in a region A, and what they agree on:

    . . . . .     . . . . .     . . . . .          x x x x .
    ★ A ★ A .     ★ A A ★ .     A ★ A ★ .    ->    A A A A x
    . . . . .     . . . . .     . . . . .          x x x x .
"""

from typing import NamedTuple

from puzzlefarm.games.stars.boards import Board
from puzzlefarm.games.stars.general.marks import Marks, Outcome, contradiction, with_star
from puzzlefarm.games.stars.model import MOST_STARS
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, first_place, last_place, no_squares, size, square_at

_DEPTHS = MOST_STARS + 1


class Demand(NamedTuple):
    """An `area` must hold so many `stars`, and its `part` at most `limit`. Both count those already there."""

    area: Squares
    stars: int
    part: Squares
    limit: int


@kernel
def exactly(stars: int, area: Squares) -> Demand:
    return Demand(area, stars, area, stars)


@kernel
def placement(board: Board, marks: Marks, demand: Demand) -> tuple[bool, Marks]:
    """Return whether the demand can be met, and if so the marks after one way to meet it."""
    wanted = demand.stars - size(marks.stars & demand.area)
    states, untried = slots(_DEPTHS, marks), slots(_DEPTHS, marks.open_)
    states[0], untried[0], depth = marks, marks.open_ & demand.area, 0
    while 0 <= depth < wanted:
        if size(states[depth].stars & demand.part) >= demand.limit:
            untried[depth] &= ~demand.part
        if not untried[depth]:
            depth -= 1
            continue
        place = first_place(untried[depth])
        untried[depth] ^= square_at(place)
        states[depth + 1] = with_star(board, states[depth], place)
        untried[depth + 1] = untried[depth] & states[depth + 1].open_
        depth += 1
    if depth < 0 or size(states[depth].stars & demand.part) > demand.limit:
        return False, marks
    return True, states[depth]


@kernel
def agreement(board: Board, marks: Marks, demand: Demand) -> Outcome:
    """Star the squares that every placement uses, and cross out those that every placement closes."""
    fits, first = placement(board, marks, demand)
    if not fits:
        return contradiction()
    common, doubted = first.stars & marks.open_, marks.open_ & ~(first.stars | first.open_)
    starred = crossed = no_squares()
    while doubted:
        place = last_place(doubted)
        fits, other = placement(board, with_star(board, marks, place), demand)
        if fits:
            common, doubted = common & other.stars, doubted & ~(other.stars | other.open_)
        else:
            crossed, doubted = crossed | square_at(place), doubted ^ square_at(place)
    while common:
        square = square_at(first_place(common))
        fits, other = placement(board, Marks(marks.stars, marks.open_ ^ square), demand)
        if fits:
            common &= other.stars
        else:
            starred, common = starred | square, common ^ square
    return Outcome(starred, crossed, False)
