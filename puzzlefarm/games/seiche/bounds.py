"""Checks of a recipe's bounds: whether any pond could meet them, and whether a given pond does."""

from puzzlefarm.games.seiche.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.seiche.shapes import water_of
from puzzlefarm.games.seiche.tiles import cells_of, clipped_ripple, ripple_sites, tiles_of, water_tiles
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json

_SHORTEST_POOLS = 5
"""The shortest side that fits two pools, each two tiles across, and the bank between them."""


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no pond can meet the recipe, or None if these quick checks find no reason."""
    return _shape_too_small(recipe) or _no_room(recipe, rules) or _out_of_reach(recipe, rules)


def _shape_too_small(recipe: Recipe) -> str | None:
    """Return why the recipe's shape does not fit its size, or None if it fits."""
    if not recipe.mask and recipe.shape == "pools" and max(recipe.height, recipe.width) < _SHORTEST_POOLS:
        return f"the shape 'pools' needs a width or a height of at least {_SHORTEST_POOLS}"
    return None


def _no_room(recipe: Recipe, rules: Rules) -> str | None:
    """Return why the fish and their ripples cannot fit on the water, or None."""
    fish, rows, gap = recipe.fish, water_of(recipe), rules.fish_gap
    if fish > rules.max_rings:
        return f"{fish} fish need a ring each, and max_rings is {rules.max_rings}"
    water = cells_of(water_tiles(rows))
    if 2 * fish > len(water):
        return f"{fish} fish and their ripples need {2 * fish} tiles of water, and there are {len(water)}"
    # No two fish share a block of gap × gap tiles.
    blocks = len({(row // gap, column // gap) for row, column in water})
    if fish > blocks:
        return f"this water holds at most {blocks} fish with a fish_gap of {gap}, not {fish}"
    sites = ripple_sites(len(rows), len(rows[0]), recipe.ring_share(rules))
    usable = sum(any(tiles & tiles_of([cell]) for tiles in sites) for cell in water)
    if fish > usable:
        return f"{fish} fish need a ripple each, and only {usable} tiles have enough of a ring on the board"
    return None


def _out_of_reach(recipe: Recipe, rules: Rules) -> str | None:
    """Return why the recipe's lesson, score or what-ifs cannot be reached, or None."""
    fish, fewest_rounds = recipe.fish, recipe.min_what_ifs
    if crossed := crossed_bounds(recipe, "score", "what_ifs"):
        return crossed
    if fish == 1 and recipe.teaches == "one-fish-a-ring":
        return "it takes two fish to teach that a ring holds only one"
    if fish == 1 and recipe.teaches == "empty-inside":
        return "a lone fish is on every ring and so inside none: it takes two fish to teach empty-inside"
    if fish == 1 and recipe.teaches in ("counting", "what-if"):
        return f"it takes two fish to teach {recipe.teaches}"
    if recipe.teaches == "what-if" and recipe.max_what_ifs == 0:
        return "max_what_ifs is 0, and a pond that teaches the what-if needs one"
    if fewest_rounds > (most_rounds := most_what_ifs(recipe)):
        return f"min_what_ifs is {fewest_rounds}, and these ponds cannot need more than {most_rounds}"
    lowest, highest = score_range(recipe, rules)
    if recipe.max_score is not None and recipe.max_score < lowest:
        return f"max_score is {recipe.max_score}, and these ponds score at least {lowest}"
    if recipe.min_score > highest:
        return f"min_score is {recipe.min_score}, and these ponds score at most {highest}"
    return None


def most_what_ifs(recipe: Recipe) -> int:
    """Return a limit on the rounds of what-ifs, whatever `max_what_ifs` is."""
    # The plain rules always find a lone fish. Each round of what-ifs closes a tile that has no ripple.
    plain = recipe.fish == 1 or recipe.teaches in ("last-fish", "one-tile-left", "counting")
    if plain or recipe.teaches == "what-if":
        return 0 if plain else 1
    return water_tiles(water_of(recipe)).bit_count() - recipe.fish


def score_range(recipe: Recipe, rules: Rules) -> tuple[int, int]:
    """Return limits on the score, whatever `min_score` and `max_score` are."""
    fish, fewest_rounds, most_rounds = recipe.fish, recipe.min_what_ifs, most_what_ifs(recipe)
    if recipe.max_what_ifs is not None:
        most_rounds = min(most_rounds, recipe.max_what_ifs)
    # A pond needs what-ifs exactly when it has hidden fish, and then it has at least two of them.
    lowest = 11 * fish + (2 * fewest_rounds + 2 if fewest_rounds else 0)
    return lowest, 10 * fish + recipe.most_rings(rules) + (2 * most_rounds + fish if most_rounds else 0)


def off_recipe(recipe: Recipe, pond: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return the first way in which the pond misses the recipe, or None if it meets it."""
    water = water_of(recipe)
    if pond.water != water:
        if (pond.height, pond.width) == (len(water), len(water[0])):
            return "its water has another shape"
        return other_size(pond.height, pond.width, len(water), len(water[0]))
    if pond.fish != recipe.fish:
        return f"it has {pond.fish} fish, not {recipe.fish}"
    for key, value, least, most in (
        ("score", grade["score"], recipe.min_score, recipe.max_score),
        ("what_ifs", grade["what_ifs"], recipe.min_what_ifs, recipe.max_what_ifs),
        ("extra_rings", len(pond.ripples) - pond.fish, 0, recipe.max_extra_rings),
    ):
        if value < least:
            return f"its {key} is {value}, and min_{key} is {least}"
        if most is not None and value > most:
            return f"its {key} is {value}, and max_{key} is {most}"
    if recipe.whole_rings and (ripple := clipped_ripple(pond, 1.0)):
        return f"the ring of {list(ripple)} is not whole"
    if recipe.teaches is not None:
        from puzzlefarm.games.seiche.teaching import pond_teaches

        if not pond_teaches(pond, recipe.teaches):
            return f"it does not teach {recipe.teaches}"
    return None
