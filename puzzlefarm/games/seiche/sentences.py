"""The sentences of Seiche's steps. A ring is named by the tile of its ripple."""

MESSAGES = {
    "empty-inside": "no fish is inside {ring}, which rules out {tiles}.",
    "ring-has-fish": "the fish at {cell} fills {rings}, which rules out {tiles}.",
    "one-tile-left": "{ring} has one open tile left, so its fish is at {cell}.",
    "counting": "just {count} tiles are open and {count} fish are left, so each tile has one.",
    "last-fish": "the last fish must be on {rings}, and the only open tile where they meet is {cell}.",
    "only-fish": "the only fish must be on {rings}, and they meet at {cell}.",
    # A what-if in one sentence, and the first and last links of its chain.
    "what-if-fills": "a fish at {cell} would fill {rings}, which {breaks}. So that tile is empty.",
    "what-if-forces-one": "a fish at {cell} would force another at {forced}, which {breaks}. "
    "So {cell} is empty.",
    "what-if-forces": "a fish at {cell} would force others at {forced}, which {breaks}. So {cell} is empty.",
    "suppose": "suppose that a fish is at {cell}.",
    "contradiction": "that {breaks}.",
    "contradiction-fills": "that fills {rings}, which {breaks}.",
    # How a rule breaks.
    "empty-ring": "leaves no tile for {ring}, though every ring needs a fish",
    "crowded-ring": "leaves just {count} tiles for {count} fish, and so puts more than one fish on {ring}",
    "no-ring-left": "leaves {fish} nowhere, as every fish needs a ring of its own",
    "one-ring-left": "leaves only one ring for {fish}, though every fish needs a ring of its own",
    "too-few-rings": "leaves only {count} rings for {fish}, though every fish needs a ring of its own",
    "too-few-tiles": "leaves too few open tiles for {fish}",
    "too-few-fish": "leaves the last fish nowhere, as it must be on {rings}, and they share no open tile",
    # Rings, tiles and fish.
    "ring": "the ring round {cell}",
    "rings": "the rings round {cells}",
    "some-rings": "{count} rings",
    "both-rings": "both rings",
    "all-rings": "all {count} rings",
    "both-waiting": "both rings that are still waiting",
    "all-waiting": "all {count} rings that are still waiting",
    "some-tiles": "{count} tiles",
    "second-fish": "the second fish",
    "final-fish": "the last fish",
    "other-fish": "the other {count} fish",
}
