"""Game IDs of Simon Tatham's Portable Puzzle Collection.

An ID has parameters, a colon, and then the squares row by row. A letter is a run of blanks, from a for 1 to z
for 26. So `3x2:1c2a` describes the squares `1...2.`.
"""

import re

from puzzlefarm.errors import BadInput, quoted

BLANK = "."

_GAME_ID = re.compile(r"([0-9]{1,2})(?:x([0-9]{1,2}))?([a-z][a-z0-9]*)?([:#])(\S*)", re.IGNORECASE)
_LONGEST_RUN = 26


class GameId:
    """A parsed game ID. Each game decides what the two numbers of `size` and the `options` mean."""

    def __init__(self, parts: re.Match[str]) -> None:
        self.size = int(parts[1]), int(parts[2] or parts[1])
        self.options = (parts[3] or "").lower()
        self._is_seed, self._description = parts[4] == "#", parts[5]

    @classmethod
    def of(cls, text: str) -> "GameId | None":
        """Parse `text`, or return None if it does not look like a game ID."""
        parts = _GAME_ID.fullmatch(text)
        # Require a second number or an option, so that a time of day such as 12:30 does not match.
        return cls(parts) if parts and (parts[2] or parts[3]) else None

    @property
    def square_count(self) -> int:
        return len(_expand_blanks(self._description.lower()).replace("_", ""))

    def squares(self, count: int) -> str:
        """Return the squares, with a dot for each blank. Underscores, which are separators, are kept.

        Raises:
            BadInput: The ID is a random seed, is malformed, or does not describe `count` squares.
        """
        text = self._description
        if self._is_seed:
            raise BadInput("This is a random seed, from which only Tatham's program can make the game ID.")
        if text not in (text.lower(), text.upper()):
            raise BadInput("The game ID mixes small letters, which are blanks, with capitals, which are not.")
        if invalid := re.search(r"[^a-z0-9_]", text.lower()):
            raise BadInput(f"A game ID's squares are digits and letters, not {quoted(invalid[0])}.")
        if self.square_count != count:
            raise BadInput(f"The game ID describes {self.square_count:,} squares, but its size has {count}.")
        return _expand_blanks(text.lower())


def _expand_blanks(description: str) -> str:
    return re.sub("[a-z]", lambda letter: BLANK * (ord(letter[0]) - ord("a") + 1), description)


def description_of(squares: str) -> str:
    """Return the part of a game ID after the colon, in which a letter replaces each run of blanks."""
    return re.sub(rf"\.{{1,{_LONGEST_RUN}}}", lambda run: chr(ord("a") + len(run[0]) - 1), squares)
