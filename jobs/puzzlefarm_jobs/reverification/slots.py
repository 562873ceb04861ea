"""Checks one slot again. A frozen one is judged only by its game's logic, under its own rule settings."""

from puzzlefarm.engine.check import CHECK_ERROR
from puzzlefarm.engine.recheck import Recheck, Rechecker, unchanged
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.recipes import IMPORTED
from puzzlefarm.settings import parse_rules
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.queries.puzzles import lenient_json
from puzzlefarm_storage.tables import Slot


def frozen_rules_of(game: AnyGame, slot: Slot) -> Model | None:
    """Return a frozen slot's rule settings, without any that this release of the game does not have."""
    if slot.frozen_rules is None:
        return None
    stored = lenient_json(slot.frozen_rules)
    return parse_rules(game, {key: stored[key] for key in stored if key in game.about.rules.model_fields})


def recheck_slot(
    game: AnyGame, rechecker: Rechecker, contents: CollectionContents, slot: Slot
) -> Recheck | None:
    """Check a slot with `rechecker`, unless it is frozen. Return None if it is live and has not changed."""
    try:
        rules = frozen_rules_of(game, slot)
    except BadInput as error:
        return unchanged(slot).broken_by(CHECK_ERROR, f"Its frozen rules do not suit this release. {error}")
    if rules is None:
        return rechecker.recheck(contents.with_filter(slot))
    # Players have this very puzzle, so it no longer matters which recipe or seed it came from.
    shipped = Slot(**slot.model_dump(exclude={"recipe", "share"}), recipe=IMPORTED)
    return Rechecker(game, rules, {}, lambda job: None).recheck(shipped)
