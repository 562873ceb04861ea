"""Why a recipe cannot be met, or a puzzle does not meet it, in the words that games share."""

from puzzlefarm.models import Model

UNGRADED = "it has no grade"


def crossed_bounds(recipe: Model, *names: str) -> str | None:
    """Tells of the first name whose `min_` key is above its `max_` key. A maximum of None is no bound."""
    for name in names:
        least, most = getattr(recipe, f"min_{name}"), getattr(recipe, f"max_{name}")
        if most is not None and least > most:
            return f"min_{name}, {least}, is above max_{name}, {most}"
    return None


def other_size(height: int, width: int, wanted_height: int, wanted_width: int) -> str:
    return f"it is {height}×{width}, not {wanted_height}×{wanted_width}"
