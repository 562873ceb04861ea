"""Shared wording for why a recipe cannot be met, or why a puzzle does not meet it."""

from puzzlefarm.models import Model

UNGRADED = "it has no grade"


def crossed_bounds(recipe: Model, *names: str) -> str | None:
    """Describe the first pair of bounds whose minimum is above its maximum, or return None.

    Parameters:
        recipe: A model with the keys `min_NAME` and `max_NAME`. A maximum of None means no bound.
        names: The NAME of each pair to compare.

    Example:
        >>> class Recipe(Model):
        ...     min_clues: int
        ...     max_clues: int | None
        >>> crossed_bounds(Recipe(min_clues=30, max_clues=20), "clues")
        'min_clues, 30, is above max_clues, 20'
    """
    for name in names:
        least, most = getattr(recipe, f"min_{name}"), getattr(recipe, f"max_{name}")
        if most is not None and least > most:
            return f"min_{name}, {least}, is above max_{name}, {most}"
    return None


def other_size(height: int, width: int, wanted_height: int, wanted_width: int) -> str:
    """Say that a puzzle's size is not the one that the recipe wants.

    Example:
        >>> other_size(6, 6, 9, 9)
        'it is 6×6, not 9×9'
    """
    return f"it is {height}×{width}, not {wanted_height}×{wanted_width}"
