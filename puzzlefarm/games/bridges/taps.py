"""Playing by hand: a tap on a span, or a drag along it from an island, gives it one bridge, two or none."""

from collections.abc import Container

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.bridges.model import Position, Puzzle, cells_along
from puzzlefarm.games.bridges.spans import Layout, Span
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_BRIDGE, _NO_BRIDGE = Tool("Bridge", "b"), Tool("No bridge", "x")


def controls(puzzle: Puzzle) -> Controls:
    words = "Tap between two islands, or drag from one to the other, for one bridge, then two, then none."
    return Controls(words, [_BRIDGE, _NO_BRIDGE], drags=True)


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    built, limits = ({(a, b): count for a, b, count in each} for each in (position.bridges, position.limits))
    layout = Layout(puzzle)
    if (span := _span_meant(layout, built, tap)) is None:
        return position
    count, limit = built.pop(span, 0), limits.pop(span, None)
    if tap.tool == _NO_BRIDGE.name:
        if limit != 0:
            limits[span] = 0
    elif count < 2:
        if any(span in pair and not built.keys().isdisjoint(pair) for pair in layout.crossings):
            raise AnswerIsNo("Bridges cannot cross.")
        built[span] = count + 1
    return Position(
        bridges=tuple((a, b, count) for (a, b), count in built.items()),
        limits=tuple((a, b, count) for (a, b), count in limits.items()),
    )


def _span_meant(layout: Layout, built: Container[Span], tap: Tap) -> Span | None:
    """Where two spans cross, prefer the one with bridges, and then the one that the tap is nearer to."""
    spans = {span: cells for span in layout.spans if tap.cell in (cells := cells_along(*span))}
    if tap.dragged_from:
        return next((span for span in spans if tap.dragged_from in span), None)
    if tap.cell in layout.numbers:
        # A tap on an island could mean any of its spans, unless a neighbour leaves no water to tap.
        return next((span for span in spans if tap.side in span), None)
    return max(spans, key=lambda span: (span in built, tap.side in spans[span]), default=None)


def tally(puzzle: Puzzle, position: Position) -> Tally:
    return Tally(sum(count for *_, count in position.bridges), sum(puzzle.islands.values()) // 2, "Bridges")
