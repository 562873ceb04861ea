"""Playing by hand: a tap sets or clears a fish or an empty mark, and a drag marks blank water as empty."""

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.seiche.model import BANK, Position, Puzzle
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_FISH, _EMPTY = Tool("Fish", "f"), Tool("Empty", "x")


def controls(pond: Puzzle) -> Controls:
    words = "Tap a tile to mark it, and again to clear it. Drag to mark tiles as empty."
    return Controls(words, [_FISH, _EMPTY], drags=True)


def tap(pond: Puzzle, position: Position, tap: Tap) -> Position:
    fish, empty = set(position.fish), set(position.empty)
    water = {(row, column) for row, column in tap.cells if pond.water[row][column] != BANK}
    tiles = water - {ripple[:2] for ripple in pond.ripples}
    if tap.dragged_from:
        empty |= tiles - fish
    elif not tiles:
        raise AnswerIsNo("No fish is under a ripple." if water else "No fish is on the bank.")
    elif tap.tool == _FISH.name:
        fish, empty = fish ^ tiles, empty - tiles
    else:
        fish, empty = fish - tiles, empty ^ tiles
    return Position(fish=tuple(fish), empty=tuple(empty))


def tally(pond: Puzzle, position: Position) -> Tally:
    return Tally(len(position.fish), pond.fish, "Fish")
