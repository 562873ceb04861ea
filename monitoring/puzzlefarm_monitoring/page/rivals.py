"""Finds the puzzle that a quarantined duplicate or lookalike is too like. The bank does not store which."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.dedupe import keys_from_json
from puzzlefarm.engine.outcomes import DUPLICATE, LOOKALIKE
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_game_collections
from puzzlefarm_storage.queries.games import rules_in_bank
from puzzlefarm_storage.queries.puzzles import IS_LIVE, pages_of, puzzles
from puzzlefarm_storage.tables import Slot


def rival_of(bank: Bank, copy: Any) -> str | None:
    """Return the id of a live puzzle that this slot or banked row is too like, if that is its problem.

    A slot is compared only with slots, and stock only with stock, as in a re-verification.
    """
    if copy.problems not in (DUPLICATE, LOOKALIKE):
        return None
    game = load_game(copy.game)
    key, traits = keys_from_json(game, copy.puzzle, copy.solution) or (copy.duplicate_key, None)
    pages: Iterable[Sequence[Any]]
    if isinstance(copy, Slot):
        pages = [[slot for slot in read_game_collections(bank, copy.game).slots if not slot.problems]]
    else:
        among = puzzles.c.duplicate_key == key if copy.problems == DUPLICATE else puzzles.c.game == copy.game
        pages = pages_of(bank, ("id", "duplicate_key", "traits"), IS_LIVE, among)
    lookalikes, rules = game.lookalikes(), rules_in_bank(bank, game)

    def has_rival(rows: Sequence[Any]) -> bool:
        if any(row.duplicate_key == key for row in rows):
            return True
        others = [row.traits for row in rows if traits and len(row.traits or "") == len(traits)]
        if not (lookalikes and traits and others):
            return False
        packed = np.frombuffer(bytearray.fromhex("".join(others)), np.uint8).reshape(len(others), -1)
        return lookalikes.any_alike(bytes.fromhex(traits), packed, rules)

    return next((row.id for page in filter(has_rival, pages) for row in page if has_rival([row])), None)
