"""Playing by hand: a drag lays or lifts links anywhere, and a tap extends the path from 1 or cuts it back."""

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.trail.model import Link, Position, Puzzle
from puzzlefarm.games.trail.positions import laid_links, link_between, links_along, play
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_PATH, _RULE_OUT = Tool("Path", "p"), Tool("Rule out", "x")


def controls(puzzle: Puzzle) -> Controls:
    words = (
        "Drag to draw, and drag back to erase. Or tap in line with the path's end to extend it, "
        "and on the path to cut it back."
    )
    return Controls(words, [_PATH, _RULE_OUT], drags=True)


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    laid, ruled_out = laid_links(position), set(position.ruled_out)
    path = position.path or puzzle.numbers[:1]
    if tap.tool == _RULE_OUT.name:
        other = tap.dragged_from or tap.side
        if other is None or other not in all_cells(puzzle.height, puzzle.width):
            return position
        ruled_out ^= {link_between(other, tap.cell)}.difference(puzzle.walls)
        laid -= ruled_out
    elif tap.dragged_from:
        laid ^= {link_between(tap.dragged_from, tap.cell)}
    elif tap.cell in path:
        laid -= links_along(path[path.index(tap.cell) :])
    else:
        laid |= _straight_links(path[-1], tap.cell)
    if (laid, ruled_out) == (laid_links(position), set(position.ruled_out)):
        return position
    _check_new_links(puzzle, laid, laid - laid_links(position))
    return play(puzzle, Position(links=tuple(laid), ruled_out=tuple(ruled_out - laid)), [])


def _straight_links(one: Cell, other: Cell) -> set[Link]:
    (top, left), (bottom, right) = sorted((one, other))
    if top != bottom and left != right:
        raise AnswerIsNo("That square is not in line with the path's end.")
    return links_along([(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)])


def _check_new_links(puzzle: Puzzle, laid: set[Link], new: set[Link]) -> None:
    if not new.isdisjoint(puzzle.walls):
        raise AnswerIsNo("A wall is in the way.")
    for cell in {cell for link in new for cell in link}:
        is_end = cell in (puzzle.numbers[0], puzzle.numbers[-1])
        if sum(cell in link for link in laid) > 2 - is_end:
            raise AnswerIsNo("The path cannot fork, or run on past its first or last number.")


def tally(puzzle: Puzzle, position: Position) -> Tally:
    return Tally(len(laid_links(position)), puzzle.height * puzzle.width - 1, "Links")
