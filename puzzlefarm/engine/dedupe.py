"""Decides whether a sound puzzle is a duplicate or a lookalike of others.

The bank, re-verification and collections all use this one rule, `admit`.
"""

from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple, Protocol

from puzzlefarm.engine.maker import SoundPuzzle
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE, LOOKALIKE
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.records import json_text

if TYPE_CHECKING:
    from puzzlefarm.lookalikes.index import LookalikeIndex


class Candidate(NamedTuple):
    """A sound puzzle that awaits admission. Its fields are plain values, so it is cheap to store."""

    id: str
    recipe: str
    seed: int | None
    share: str | None
    puzzle: str
    solution: str
    grade: str
    extras: str | None
    score: float
    duplicate_key: str
    traits: str | None
    """In hexadecimal. None in a game without lookalikes."""


def candidate_of(game: AnyGame, sound: SoundPuzzle) -> Candidate:
    record = sound.record
    return Candidate(
        record.id,
        record.recipe,
        record.seed,
        record.share,
        json_text(record.puzzle),
        json_text(record.solution),
        json_text(record.grade),
        json_text(record.extras) if record.extras else None,
        float(record.grade["score"]),
        *keys_of(game, sound.puzzle, sound.solution),
    )


def keys_of(game: AnyGame, puzzle: Model, solution: Model) -> tuple[str, str | None]:
    """Return a sound puzzle's duplicate key and its traits, as the bank stores them."""
    key = blake2b(game.about.name.encode() + b"\0" + game.duplicate_key(puzzle, solution), digest_size=12)
    lookalikes = game.lookalikes()
    return key.hexdigest(), lookalikes.traits(puzzle, solution).hex() if lookalikes else None


def keys_from_json(game: AnyGame, puzzle: str, solution: str) -> tuple[str, str | None] | None:
    """Compute a stored puzzle's key and traits with today's code, or None if that cannot read it."""
    about = game.about
    try:
        return keys_of(
            game, about.puzzle.model_validate_json(puzzle), about.solution.model_validate_json(solution)
        )
    except (ValueError, LookupError):
        return None


def traits_from_json(game: AnyGame, puzzle: str, solution: str) -> str | None:
    keys = keys_from_json(game, puzzle, solution) if game.lookalikes() else None
    return keys[1] if keys else None


def empty_index(game: AnyGame, rules: Model) -> "LookalikeIndex | None":
    """Return a new lookalike index, or None for a game that has no lookalikes."""
    lookalikes = game.lookalikes()
    if lookalikes is None:
        return None
    from puzzlefarm.lookalikes.index import LookalikeIndex  # Loads numba, which other games may not need.

    return LookalikeIndex(lookalikes, rules)


def warm_up(game: AnyGame, rules: Model, candidate: Candidate) -> None:
    """Compile all that admission runs, so that it does not happen while a lock is held."""
    index = empty_index(game, rules)
    if index and candidate.traits:
        index.add(bytes.fromhex(candidate.traits))
    admit(candidate.duplicate_key, candidate.traits, set(), index)


class Index(Protocol):
    def add_unless_alike(self, traits: bytes) -> bool: ...


def admit(duplicate_key: str, traits: str | None, keys: set[str], index: Index | None) -> str:
    """Return the outcome of a puzzle against those in `keys` and `index`, and add it if it is accepted.

    Being alike is not transitive, so the order in which puzzles come decides which of them stay.
    """
    if duplicate_key in keys:
        return DUPLICATE
    if index and traits and not index.add_unless_alike(bytes.fromhex(traits)):
        return LOOKALIKE
    keys.add(duplicate_key)
    return ACCEPTED
