"""The sentences of Ships' steps."""

MESSAGES = {
    "in-row": "row {row} columns {columns}",
    "in-column": "column {column} rows {rows}",
    "one-piece": "one ship piece",
    "pieces": "{count} ship pieces",
    "empty-line": "{line} has no ship pieces, so all of it is water.",
    "full-line": "{line} already has its {pieces}, so the rest of it is water.",
    "forced-line": "{line} has only just room for its {pieces}, so every open square in it holds one.",
    "water-at-corners": (
        "Ships are straight and never touch, so the piece at {cell} has water at its corners."
    ),
    "water-round-single": "The piece at {cell} is a whole ship, so there is water all round it.",
    "water-round-end": (
        "The piece at {cell} ends a ship, so there is water all round it but where the ship goes on."
    ),
    "end-goes-on": "The piece at {cell} is the end of a longer ship, which goes on to {squares}.",
    "middle-goes-on": "The middle piece at {cell} is blocked one way, so its ship must go on to {squares}.",
    "no-fit": "No ship that is still missing fits over {cell}, so it is water.",
    "unfinished-ship": "Every missing ship that fits the piece at {cell} also covers {squares}.",
    "only-place": "There is only one place left for a ship of length {length}, so it covers {squares}.",
    "only-places": (
        "There are just {count} places for the {count} missing ships of length {length}, "
        "so they cover {squares}."
    ),
    "overlap-covers": "Wherever a missing ship of length {length} lies, it covers {squares}.",
    "overlap-touches": (
        "Wherever a missing ship of length {length} lies, it touches {squares}, which must be water."
    ),
    "suppose-ship": "Suppose a ship at {cell}.",
    "suppose-water": "Suppose water at {cell}.",
    "what-if-ship": "With a ship at {cell}, {fault}. So that square is water.",
    "what-if-water": "With water at {cell}, {fault}. So that square holds a ship.",
    "contradiction": "But then {fault}.",
    "too-many-pieces": "{line} would have too many ship pieces",
    "too-few-pieces": "{line} would have too little room for its {pieces}",
    "touching": "the pieces at {cell} and {other} would touch at a corner",
    "wrong-shape": "the given piece at {cell} could not keep its shape",
    "surplus-ship": "there would be too many ships of length {length}",
    "unplaceable-ship": "a ship of length {length} would have nowhere to go",
    "stray-piece": "no missing ship would fit the piece at {cell}",
    "reveal": "No technique finds the next step. The solution has a ship at {cell}.",
    "mistake-ship": "There is no ship at {cell}. Take that mark back.",
    "mistake-water": "There is no water at {cell}. Take that mark back.",
}
