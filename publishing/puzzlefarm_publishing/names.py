"""Validates the names of collections and chapters, which may be any text that fits on a line."""

import unicodedata

from puzzlefarm.errors import BadInput, quoted

LONGEST_NAME = 80
_MOST_COMPOSED = 4
"""Normalising joins at most this many characters into one."""


def valid_name(typed: str) -> str:
    """Return the name stripped and in Unicode NFC. Raise `BadInput` if it is empty, long or unprintable."""
    name = typed.strip()
    # Normalising can take quadratic time, so it is skipped for a name that is too long in any case.
    if len(name) <= _MOST_COMPOSED * LONGEST_NAME:
        name = unicodedata.normalize("NFC", name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(
            f"A name has from 1 to {LONGEST_NAME} characters, and {quoted(typed)} has {len(name)}."
        )
    for character in name:
        if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or character in "\ufffe\uffff":
            raise BadInput(f"The name {quoted(name)} holds {character!r}, which is not printable.")
    return name
