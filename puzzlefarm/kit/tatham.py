"""Game IDs of Simon Tatham's Portable Puzzle Collection: parameters, a colon, then the squares row by row."""

import re

from puzzlefarm.errors import BadInput, quoted

BLANK = "."

_GAME_ID = re.compile(r"([0-9]{1,2})(?:x([0-9]{1,2}))?([a-z][a-z0-9]*)?([:#])(\S*)", re.IGNORECASE)
_LONGEST_RUN = 26


class GameId:
    def __init__(self, parts: re.Match[str]) -> None:
        self.size = int(parts[1]), int(parts[2] or parts[1])
        self.options = (parts[3] or "").lower()
        self._is_seed, self._description = parts[4] == "#", parts[5]

    @classmethod
    def of(cls, text: str) -> "GameId | None":
        parts = _GAME_ID.fullmatch(text)
        # A time of day is not one.
        return cls(parts) if parts and (parts[2] or parts[3]) else None

    @property
    def square_count(self) -> int:
        return len(_spelled_out(self._description.lower()).replace("_", ""))

    def squares(self, count: int) -> str:
        """With a dot for each blank, and underscores as they stand."""
        text = self._description
        if self._is_seed:
            raise BadInput("This is a random seed, from which only Tatham's program can make the game ID.")
        if text not in (text.lower(), text.upper()):
            raise BadInput("The game ID mixes small letters, which are blanks, with capitals, which are not.")
        if strange := re.search(r"[^a-z0-9_]", text.lower()):
            raise BadInput(f"A game ID's squares are digits and letters, not {quoted(strange[0])}.")
        if self.square_count != count:
            raise BadInput(f"The game ID describes {self.square_count:,} squares, but its size has {count}.")
        return _spelled_out(text.lower())


def _spelled_out(description: str) -> str:
    return re.sub("[a-z]", lambda letter: BLANK * (ord(letter[0]) - ord("a") + 1), description)


def description_of(squares: str) -> str:
    """A letter for each run of blanks."""
    return re.sub(rf"\.{{1,{_LONGEST_RUN}}}", lambda run: chr(ord("a") + len(run[0]) - 1), squares)
