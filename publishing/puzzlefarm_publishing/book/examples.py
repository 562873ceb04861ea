"""Makes the solved example on a part's opening page, which must give none of the book's puzzles away."""

from collections.abc import Sequence

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.conditions import SEPARATOR
from puzzlefarm.engine.dedupe import keys_from_json
from puzzlefarm.engine.maker import Maker
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.recipes import define
from puzzlefarm.records import Record, json_text
from puzzlefarm_publishing.book.entries import BookEntry, with_drawings
from puzzlefarm_publishing.editions import Edition

# Ladders and jobs count their seeds from 0, and do not come this far.
_SEEDS = range(10**9, 10**9 + 5)


def example_for(edition: Edition, printed: Sequence[Record]) -> list[BookEntry]:
    """Return a new puzzle and its solution, or nothing if all that are tried are twins of `printed` ones.

    It is of the collection's first built-in recipe, or else of the game's. Lessons are passed over, because
    all the puzzles of one are much alike.
    """
    game, recipes = edition.game, built_in_recipes(edition.game)
    used = (one.recipe.partition(SEPARATOR)[0] for one in edition.records if not one.extras.get("lesson"))
    name = next((one for one in used if one in recipes), next(iter(recipes)))
    try:
        maker = Maker(game, define(game, name, {}, {}).unfiltered, edition.rules)
    except BadInput:  # The studio's rule settings may make a built-in recipe impossible.
        return []
    taken = {_duplicate_key(game, record) for record in printed if record.game == game.about.name}
    for seed in _SEEDS:
        if (sound := maker.make(seed).sound) and _duplicate_key(game, sound.record) not in taken:
            blank, solved = BookEntry("", "Example", "", None), BookEntry("", "Its solution", "", None)
            return list(with_drawings(sound.record, blank, solved))
    return []


def _duplicate_key(game: AnyGame, record: Record) -> str | None:
    keys = keys_from_json(game, json_text(record.puzzle), json_text(record.solution))
    return keys[0] if keys else None
