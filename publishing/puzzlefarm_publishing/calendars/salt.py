"""A calendar's secret, from which its seeds come, so that nobody can work out a future date's puzzle."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import date
from hashlib import blake2b
from itertools import islice
from typing import Any

_SEED_BITS = 53
"""JavaScript reads whole numbers of this size exactly, and there are still far too many to search."""
_SHUFFLED_AT_ONCE = 2000


def new_salt() -> str:
    return secrets.token_hex(32)


def salted_seed(salt: str, recipe: str, day: date, skip: int) -> int:
    """Return one of a date's seeds. It is a keyed hash, so it tells nothing of the salt or of other seeds."""
    return _keyed_hash(salt, f"{recipe}\0{day}\0{skip}") >> 64 - _SEED_BITS


def in_secret_order(salt: str, rows: Iterable[Any]) -> Iterator[Any]:
    """Shuffle banked rows, a page at a time. They are banked in the order of their seeds, which is public."""
    rows = iter(rows)
    while page := list(islice(rows, _SHUFFLED_AT_ONCE)):
        yield from sorted(page, key=lambda row: _keyed_hash(salt, row.id))


def _keyed_hash(salt: str, text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), key=bytes.fromhex(salt), digest_size=8).digest())
