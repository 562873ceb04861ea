"""A game's source hash. It is defined in `puzzlefarm.source`, because the game protocol needs it."""

from puzzlefarm.source import KIT, PLAN_FILE, RECIPES_FILE, home_of, source_hash

__all__ = ["KIT", "PLAN_FILE", "RECIPES_FILE", "home_of", "source_hash"]
