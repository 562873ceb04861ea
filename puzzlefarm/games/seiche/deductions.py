"""The plain rules as steps, each with the empty tiles on which it rests."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlefarm.games.seiche.clues import Progress, Ring, on_all, on_any
from puzzlefarm.games.seiche.tiles import cells_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import Blank, Move, MoveKind, Phrase, Step, cell_phrase, phrase

_MOST_TILES_NAMED = 2


class Deduction(NamedTuple):
    step: Step
    settles: int
    """The tiles of its moves."""
    needs: int
    """The tiles that must be known to be empty first."""


def plain_finds(progress: Progress) -> Iterator[Deduction]:
    """Yield each way in which a plain rule finds a fish, in the order that hints prefer."""
    # Whenever counting applies, one-tile-left does too. Counting goes first if it finds several fish.
    if progress.open.bit_count() == progress.left > 1:
        reason = phrase("counting", count=progress.left)
        step = Step("counting", reason, cells_of(progress.open), moves("place", progress.open))
        yield Deduction(step, progress.open, on_any(progress.rings) & ~progress.open)
    for ring, tile in progress.lone_tiles():
        yield Deduction(one_tile_left(ring, tile), tile, ring.tiles ^ tile)
    if progress.left == 1:
        yield _last_fish(progress)


def one_tile_left(ring: Ring, tile: int) -> Step:
    reason = phrase("one-tile-left", ring=named_rings([ring]), cell=named_cells(tile))
    return Step("one-tile-left", reason, [ring.centre, *cells_of(ring.tiles ^ tile)], moves("place", tile))


def _last_fish(progress: Progress) -> Deduction:
    """Find the last fish. Just one open tile is on every waiting ring, as the pond has one layout."""
    crossings = on_all(progress.waiting)
    tile = crossings & progress.open
    message = "only-fish" if progress.waiting == progress.rings and crossings == tile else "last-fish"
    reason = phrase(message, rings=all_waiting(progress), cell=named_cells(tile))
    cells = list(dict.fromkeys([*centres(progress.waiting), *cells_of(crossings ^ tile)]))
    return Deduction(Step("last-fish", reason, cells, moves("place", tile)), tile, crossings ^ tile)


def empty_inside(ring: Ring, tiles: int) -> Step:
    reason = phrase("empty-inside", ring=named_rings([ring]), tiles=_some_tiles(tiles))
    return Step("empty-inside", reason, [ring.centre], moves("rule-out", tiles))


def ring_has_fish(rings: Sequence[Ring], fish: int, tiles: int) -> Step:
    reason = phrase(
        "ring-has-fish", cell=named_cells(fish), rings=named_rings(rings), tiles=_some_tiles(tiles)
    )
    return Step("ring-has-fish", reason, [*centres(rings), *cells_of(fish)], moves("rule-out", tiles))


def moves(kind: MoveKind, tiles: int) -> list[Move]:
    return [Move(kind, cell, "fish") for cell in cells_of(tiles)]


def centres(rings: Sequence[Ring]) -> list[Cell]:
    return [ring.centre for ring in rings]


def named_cells(tiles: int) -> Blank:
    cells = [cell_phrase(cell) for cell in cells_of(tiles)]
    return cells if len(cells) > 1 else cells[0]


def named_rings(rings: Sequence[Ring]) -> Phrase:
    cells = [cell_phrase(ring.centre) for ring in rings]
    return phrase("rings", cells=cells) if len(cells) > 1 else phrase("ring", cell=cells[0])


def all_waiting(progress: Progress) -> Phrase:
    count, untouched = len(progress.waiting), progress.waiting == progress.rings
    if count == 1:
        return named_rings(progress.waiting)
    if count == 2:
        return phrase("both-rings" if untouched else "both-waiting")
    return phrase("all-rings" if untouched else "all-waiting", count=count)


def _some_tiles(tiles: int) -> Blank:
    count = tiles.bit_count()
    return named_cells(tiles) if count <= _MOST_TILES_NAMED else phrase("some-tiles", count=count)
