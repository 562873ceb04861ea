"""Reads a player's position as links, and adds moves to it."""

from collections.abc import Sequence
from itertools import pairwise

from puzzlefarm.games.trail.model import Link, Position, Puzzle
from puzzlefarm.kit.cells import Cell, beside, steps_between
from puzzlefarm.steps import Move


def link_between(one: Cell, other: Cell) -> Link:
    return min(one, other), max(one, other)


def links_along(path: Sequence[Cell]) -> set[Link]:
    return {link_between(*pair) for pair in pairwise(path) if steps_between(*pair) == 1}


def laid_links(position: Position) -> set[Link]:
    return links_along(position.path).union(position.links)


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    """Add the moves. Links that carry the path on from 1 become part of `path`."""
    laid, ruled_out = laid_links(position), set(position.ruled_out)
    for move in moves:
        if move.to is not None:
            (laid if move.kind == "link" else ruled_out).add((move.cell, move.to))
    path = list(position.path or puzzle.numbers[:1])
    while onward := [
        one for one in beside(path[-1]) if link_between(path[-1], one) in laid and one not in path
    ]:
        path.append(onward[0])
    return Position(path=tuple(path), links=tuple(laid - links_along(path)), ruled_out=tuple(ruled_out))
