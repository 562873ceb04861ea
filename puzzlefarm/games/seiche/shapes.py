"""The built-in shapes of water, scaled to any size."""

from functools import cache

from puzzlefarm.games.seiche.model import BANK, WATER, Recipe, Shape
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.rows import Rows


def water_of(recipe: Recipe) -> Rows:
    """Return the recipe's mask if it has one, or else its shape at its size."""
    return recipe.mask or _shaped(recipe.shape, recipe.height, recipe.width)


@cache
def _shaped(shape: Shape, height: int, width: int) -> Rows:
    bank = _BANKS[shape](height, width)
    return tuple(
        "".join(BANK if (row, column) in bank else WATER for column in range(width)) for row in range(height)
    )


def _middle(side: int, most: int) -> range:
    """Return the longest centred range of at most `most` tiles, or the shortest one if none is so short."""
    margin = min((side - most + 1) // 2, (side - 1) // 2)
    return range(margin, side - margin)


def _block(rows: range, columns: range) -> set[Cell]:
    return {(row, column) for row in rows for column in columns}


def _plain(height: int, width: int) -> set[Cell]:
    return set()


def _stones(height: int, width: int) -> set[Cell]:
    """Return single tiles of bank that are a knight's move apart and clear of the shore."""
    return {
        (row + 1, column + 1)
        for row, column in all_cells(height - 2, width - 2)
        if (2 * row + column) % 5 == 1
    }


def _bay(height: int, width: int) -> set[Cell]:
    """Return a headland on the top shore, which the water curves round."""
    return _block(range(height * 3 // 7), _middle(width, width // 2))


def _island(height: int, width: int) -> set[Cell]:
    return _block(_middle(height, height * 3 // 7), _middle(width, width * 3 // 7))


def _ell(height: int, width: int) -> set[Cell]:
    return _block(range(height // 2), range(width - width // 2, width))


def _pools(height: int, width: int) -> set[Cell]:
    """Return a strip of bank across the longer side, with a channel through its middle."""
    if height > width:
        return {(row, column) for column, row in _pools(width, height)}
    strip = _middle(width, 1)
    return _block(range(height), strip) - _block(_middle(height, 1), strip)


_BANKS = {"plain": _plain, "stones": _stones, "bay": _bay, "island": _island, "ell": _ell, "pools": _pools}
