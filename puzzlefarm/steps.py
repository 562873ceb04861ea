"""One form for a step of any game's solution: its reason, the cells to look at, and its moves.

A reason is a `Phrase`, which is the key of a sentence and the values of its blanks, so an app can translate
it. A game lists its sentences in `About.messages`, and may use those of `COMMON_MESSAGES` too.

Example:
    >>> reason = phrase("last", digit=4, where=[cell_phrase((0, 2))])
    >>> reason.in_words({"last": "only {digit} fits at {where}."})
    'Only 4 fits at row 1 column 3.'
    >>> Step("last-digit", reason, [(0, 2)], [Move("place", (0, 2), 4)]).moves[0].to_dict()
    {'kind': 'place', 'cell': [0, 2], 'value': 4}
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Union

from puzzlefarm.geometry import Cell
from puzzlefarm.models import Json

REVEAL = "reveal"
"""The rule of a step for which no reason can be given."""
SUPPOSE = "suppose"
"""The rule of a chain's first step."""

COMMON_MESSAGES = {
    "cell": "row {row} column {column}",
    "row": "row {number}",
    "column": "column {number}",
    "up": "up",
    "down": "down",
    "left": "left",
    "right": "right",
    "list-comma": "{before}, {next}",
    "list-and": "{before} and {last}",
}
"""A list is worded by joining its items with `list-comma`, and the last one with `list-and`."""

Blank = Union[int, "Phrase", Sequence["Blank"]]
"""What fills a blank. It is never a word, because an app could not translate that."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """A sentence or a part of one: the key of a message, and the values of its blanks."""

    message: str
    values: Mapping[str, Blank] = field(default_factory=dict)

    def in_words(self, messages: Mapping[str, str]) -> str:
        """Word it with a game's `messages`, starting with a capital."""
        text = _worded(self, {**COMMON_MESSAGES, **messages})
        return text[:1].upper() + text[1:]

    def to_dict(self) -> Json:
        return {"message": self.message, "values": {name: _plain(one) for name, one in self.values.items()}}


@dataclass(frozen=True, slots=True)
class Verbatim(Phrase):
    """A sentence that has no key, such as a hint of a game without steps. It is its own `message`."""

    def in_words(self, messages: Mapping[str, str]) -> str:
        return self.message


def phrase(message: str, /, **values: Blank) -> Phrase:
    """Return the sentence whose key in `About.messages` is `message`, with `values` for its blanks.

    Example:
        >>> phrase("cell", row=1, column=2) == cell_phrase((0, 1))
        True
    """
    return Phrase(message, values)


def cell_phrase(cell: Cell) -> Phrase:
    """Name a cell for a player, who counts from 1."""
    return phrase("cell", row=cell[0] + 1, column=cell[1] + 1)


def _worded(blank: Blank, messages: Mapping[str, str]) -> str:
    if isinstance(blank, Phrase):
        return messages[blank.message].format_map(
            {name: _worded(one, messages) for name, one in blank.values.items()}
        )
    if not isinstance(blank, Sequence):
        return str(blank)
    text, *others = (_worded(one, messages) for one in blank)
    for one in others[:-1]:
        text = messages["list-comma"].format(before=text, next=one)
    return messages["list-and"].format(before=text, last=others[-1]) if others else text


def _plain(blank: Blank) -> object:
    if isinstance(blank, Phrase):
        return blank.to_dict()
    return [_plain(one) for one in blank] if isinstance(blank, Sequence) else int(blank)


MoveKind = Literal["place", "rule-out", "link", "limit", "tap"]


@dataclass(frozen=True, slots=True)
class Move:
    """One thing that a step adds to a position.

    | Kind | Means |
    |---|---|
    | `place` | `cell` holds `value`, which is a number or the name of the game's piece, such as "star" |
    | `rule-out` | `cell` does not hold `value` |
    | `link` | At least `value` links join `cell` and `to`. `cell` is the first of the two in reading order |
    | `limit` | At most `value` links join them |
    | `tap` | The player taps `cell`. `value` is the game's own, such as the round or the line |
    """

    kind: MoveKind
    cell: Cell
    value: int | str
    to: Cell | None = None

    def to_dict(self) -> Json:
        move: Json = {"kind": self.kind, "cell": list(self.cell), "value": self.value}
        return move if self.to is None else move | {"to": list(self.to)}


@dataclass(frozen=True, slots=True)
class Step:
    """A deduction as small as a person would take it.

    Parameters:
        rule: The name of its technique, or `REVEAL`.
        reason: The reason and the move, in words.
        cells: The cells that it rests on, and no others.
        moves: What it adds to the position.
        chain: For a what-if: the supposition, the steps that follow from it, and last the contradiction,
            whose `rule` names the rule that breaks. Their moves hold only under the supposition.
    """

    rule: str
    reason: Phrase
    cells: Sequence[Cell] = ()
    moves: Sequence[Move] = ()
    chain: Sequence["Step"] = ()

    def to_dict(self, messages: Mapping[str, str]) -> Json:
        """Return the step as JSON values, worded with its game's `messages`."""
        step = {
            "rule": self.rule,
            "text": self.reason.in_words(messages),
            **self.reason.to_dict(),
            "cells": [list(cell) for cell in self.cells],
            "moves": [move.to_dict() for move in self.moves],
        }
        return step | {"chain": [link.to_dict(messages) for link in self.chain]} if self.chain else step
