"""The sentences of Trail's steps. A key that starts with `breaks-` words a contradiction."""

_CHESSBOARD = "on a chessboard, each link joins a dark square to a light one."

MESSAGES = {
    "corner": "the only ways out of {cell} are {way}, so the path turns there.",
    "corridor": "the only ways out of {cell} are {way}, so the path runs straight through.",
    "one-way": "{cell} needs one more link, and can only link {way}.",
    "one-way-end": "the {number} is an end of the path, and its only way out is {way}.",
    "loop": "{cell} cannot link {way}, because that would close a loop.",
    "order": "{cell} cannot link {way}, because that would join {number} to {other}, out of order.",
    "cut-off": "{cell} must link {way}, or its part of the board would be cut off from the rest.",
    "pocket": "{cell} cannot link {way}, because that area leads to no number that {number} has yet to join.",
    "parity": (
        f"{_CHESSBOARD} In the marked area one colour lacks a link more than the other, so the only way out "
        "must be used: {cell} links {way}."
    ),
    "parity-limit": (
        f"{_CHESSBOARD} In the marked area both colours lack equally many links, so the only way out cannot "
        "be used: {cell} does not link {way}."
    ),
    "what-if": "{cell} must link {way}, because otherwise {outcome}.",
    "what-if-limit": "{cell} cannot link {way}, because then {outcome}.",
    "suppose": "suppose that {cell} links {way}.",
    "suppose-limit": "suppose that {cell} does not link {way}.",
    "contradiction": "now {outcome}.",
    "breaks-dead-end": "{cell} is a dead end",
    "breaks-loop": "the path closes a loop",
    "breaks-order": "the path joins {number} to {other}, out of order",
    "breaks-cut-off": "the area at {cell} is cut off: no way from one number to the next can pass through it",
    "breaks-no-route": "the path cannot get from {number} to {other}",
    "breaks-parity": (
        "the area at {cell} cannot be filled, as its dark and light squares on a chessboard lack different "
        "numbers of links"
    ),
    "reveal": "no short reason decides a link here. In the solution, {cell} links {way}.",
}
