"""Steps. Each is a tap that starts a shortest finish of its round, from the player's own board."""

from collections.abc import Iterator, Sequence

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.game import Hint
from puzzlefarm.games.slidesmith.finishes import shortest_finish
from puzzlefarm.games.slidesmith.grids import slid_by
from puzzlefarm.games.slidesmith.model import BLANK, CELLS, ROUNDS, Position, Puzzle
from puzzlefarm.games.slidesmith.referee import Played, replay
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.wording import way_name
from puzzlefarm.steps import Move, Step, cell_phrase, phrase


def steps(run: Puzzle, position: Position) -> Iterator[Step]:
    while not (played := current_round(run, position)).finished:
        step, _ = next_step(run, played)
        yield step
        position = play(run, position, step.moves)


def current_round(run: Puzzle, position: Position) -> Played:
    """Return the first unfinished round, or else the last."""
    *_, last = replay(run, position.taps)
    return last


def next_step(run: Puzzle, played: Played) -> tuple[Step, int]:
    """Return the next step of an unfinished round, and the fewest moves that finish it."""
    cost, place = shortest_finish(run, played.number, played.after)
    if cost is None:
        raise AnswerIsNo(f"No finish of round {played.number} was found from this board.")
    gap, tap = CELLS[played.after.index(BLANK)], CELLS[place]
    cells: list[Cell] = slid_by(gap, tap)
    tile, way = phrase(f"tile-{played.after[place]}"), phrase(way_name(cells[0], gap))
    if len(cells) == 1:
        slide = phrase("slide-one", tile=tile, cell=cell_phrase(tap), way=way)
    else:
        slide = phrase("slide-several", tile=tile, cell=cell_phrase(tap), count=len(cells), way=way)
    if cost > 2:
        reason = phrase("moves-left", slide=slide, round=played.number, count=cost - 1)
    else:
        reason = phrase("makes-pattern" if cost == 1 else "one-move-left", slide=slide, round=played.number)
    return Step("shortest-finish", reason, [gap, *cells], [Move("tap", tap, played.number)]), cost


def play(run: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    taps = [*position.taps, *[()] * (ROUNDS - len(position.taps))]
    for move in moves:
        taps[int(move.value) - 1] += (move.cell,)
    return Position(taps=tuple(taps))


def mistakes(run: Puzzle, position: Position) -> list[Hint]:
    """A legal tap is never a mistake, since it can be undone. An illegal one raises `BadInput`."""
    current_round(run, position)
    return []
