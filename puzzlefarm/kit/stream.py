"""Random numbers for games. They are defined in `puzzlefarm.stream`, because the game protocol needs them."""

from puzzlefarm.stream import FIRST_MULTIPLIER, SECOND_MULTIPLIER, STRIDE, WORD, Draws, Stream, mix

__all__ = ["FIRST_MULTIPLIER", "SECOND_MULTIPLIER", "STRIDE", "WORD", "Draws", "Stream", "mix"]
