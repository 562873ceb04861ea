"""Solves a puzzle step by step, plays moves, and finds a position's mistakes."""

from collections.abc import Iterator, Sequence

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.ships.checking import check
from puzzlefarm.games.ships.deductions import tiers_of
from puzzlefarm.games.ships.lookaheads import shortest
from puzzlefarm.games.ships.marks import marks_in, ships_at, symbols_in
from puzzlefarm.games.ships.model import PIECE, UNKNOWN, WATER, Position, Puzzle, Rules
from puzzlefarm.games.ships.sentences import MESSAGES
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.hints import mistake, solution_for_hints
from puzzlefarm.kit.proofs import steps_to_progress
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.steps import REVEAL, Move, Step, cell_phrase, phrase


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    """Give the pieces that can be proved next, after the water that they need."""
    pieces = {cell for cell, symbol in _solution(puzzle).items() if symbol == PIECE}
    marks = marks_in(puzzle, position)
    tiers = tiers_of(marks.layout)
    while hidden := pieces - marks.ships:
        for step in steps_to_progress(marks, tiers, shortest) or [_reveal(min(hidden))]:
            yield step
            marks = marks.after(step.moves)


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    symbols = symbols_in(position.grid) | {
        move.cell: PIECE if move.kind == "place" else WATER for move in moves
    }
    grid = "".join(symbols.get(cell, UNKNOWN) for cell in all_cells(puzzle.height, puzzle.width))
    return Position(grid=rows_of(grid, puzzle.width))


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    height, width, grid = puzzle.height, puzzle.width, position.grid
    if grid and (len(grid), len(grid[0])) != (height, width):
        raise BadInput(f"The position is {len(grid)}×{len(grid[0])}, and the puzzle is {height}×{width}.")
    right, messages = _solution(puzzle), {PIECE: "mistake-ship", WATER: "mistake-water"}
    return [
        mistake(phrase(messages[symbol], cell=cell_phrase(cell)).in_words(MESSAGES), [cell])
        for cell, symbol in symbols_in(grid).items()
        if symbol != right[cell]
    ]


def _solution(puzzle: Puzzle) -> dict[Cell, str]:
    return symbols_in(solution_for_hints(check(puzzle, Rules(), None, 2), "puzzle").grid)


def _reveal(cell: Cell) -> Step:
    return Step(REVEAL, phrase("reveal", cell=cell_phrase(cell)), [cell], ships_at([cell]))
