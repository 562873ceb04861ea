"""The sentences of Slidesmith's steps."""

MESSAGES = {
    "slide-one": "tap the {tile} at {cell}, to slide it {way} into the gap",
    "slide-several": "tap the {tile} at {cell}, to slide {count} tiles {way}",
    "makes-pattern": "{slide}. That makes pattern {round}.",
    "one-move-left": "{slide}. One more move will make pattern {round}.",
    "moves-left": "{slide}. That starts a shortest way to pattern {round}, with {count} moves to go.",
    "tile-A": "red A",
    "tile-B": "blue B",
    "tile-C": "green C",
    "tile-D": "violet D",
    "tile-E": "orange E",
    "tile-F": "teal F",
}
