"""Gives as a hint the simplest deduction from the player's position, narrowed to one line or one piece."""

import numpy as np

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.ships import model
from puzzlefarm.games.ships.boards import (
    ALPHABET,
    PIECE,
    UNKNOWN,
    WATER,
    Bytes,
    blank_board,
    fill,
    packed,
    unpack,
)
from puzzlefarm.games.ships.checking import check
from puzzlefarm.games.ships.clues import Clues, clues_of
from puzzlefarm.games.ships.grades import (
    FORCED_LINE,
    FULL_LINE,
    LOOKAHEAD,
    NONE,
    SHIP_END,
    TECHNIQUES,
    UNFINISHED_SHIP,
    WATER_ROUND,
)
from puzzlefarm.games.ships.least_twin import write_out
from puzzlefarm.games.ships.model import Position, Puzzle, Rules
from puzzlefarm.games.ships.sentences import Deduction, Marks, fault_of, lines_of, sentence_of
from puzzlefarm.games.ships.solver import deduce, given_squares, look_ahead
from puzzlefarm.games.ships.techniques import Known, Step, ship_ends, water_round
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.hints import mistake, out_of_techniques, solution_for_hints, solved
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.rows import Rows, rows_of
from puzzlefarm.kit.vectors import PLACES, no_squares, square_at
from puzzlefarm.kit.wording import square_name
from puzzlefarm.models import Json


def hint(puzzle: Puzzle, position: Position) -> Hint:
    height, width, grid = puzzle.height, puzzle.width, position.grid
    if grid and (len(grid), len(grid[0])) != (height, width):
        raise BadInput(f"The position is {len(grid)}×{len(grid[0])}, and the puzzle is {height}×{width}.")
    right = _marks_in(solution_for_hints(check(puzzle, Rules(), None, 2), "puzzle").grid)
    for cell, symbol in _marks_in(grid).items():
        if symbol != right[cell]:
            fault = "is no ship" if symbol == model.PIECE else "is no water"
            return mistake(f"There {fault} at {square_name(cell)}. Take that mark back.", [cell])
    marks = _marks_in(puzzle.given) | _marks_in(grid)
    if all(cell in marks for cell in right if right[cell] == model.PIECE):
        return solved("The whole fleet is found.")
    step = next_step(puzzle, marks)
    if step.technique == NONE:
        raise out_of_techniques("puzzle")
    if step.technique == LOOKAHEAD:
        return _lookahead(puzzle, marks, step)
    text = sentence_of(puzzle, marks, step)
    return Hint(TECHNIQUES[step.technique], text, list(step.marks), _as_json(step))


def next_step(puzzle: Puzzle, marks: Marks) -> Deduction:
    """Return the solver's next deduction. `marks` must include the given squares."""
    height, width, encoded = puzzle.height, puzzle.width, packed(puzzle)
    grid = "".join(marks.get(cell, model.UNKNOWN) for cell in all_cells(height, width))
    position = encoded[: height + width] + ALPHABET.numbers_of(rows_of(grid, width))
    out = np.empty((1, len(encoded)), np.uint8)
    technique, subject = _deduce(height, width, encoded, bytes(puzzle.fleet), position, out)
    new = _marks_in(ALPHABET.rows_of(out.tobytes()[height + width :], width))
    if technique == UNFINISHED_SHIP:
        return Deduction(technique, {min(new): model.PIECE}, subject)
    if technique not in (FULL_LINE, FORCED_LINE):
        return Deduction(technique, new, subject)
    return next(
        Deduction(technique, {cell: new[cell] for cell in line.cells if cell in new}, index)
        for index, line in enumerate(lines_of(puzzle, marks))
        if line.pieces < line.room and line.target == (line.pieces if technique == FULL_LINE else line.room)
    )


def _marks_in(rows: Rows) -> Marks:
    return {
        (row, column): model.WATER if symbol == model.WATER else model.PIECE
        for row, symbols in enumerate(rows)
        for column, symbol in enumerate(symbols)
        if symbol != model.UNKNOWN
    }


def _lookahead(puzzle: Puzzle, marks: Marks, step: Deduction) -> Hint:
    """Replay a lookahead step by step, so that the player can follow it to its contradiction."""
    ((cell, truth),) = step.marks.items()
    marks = marks | {cell: model.WATER if truth == model.PIECE else model.PIECE}
    chain = []
    while (link := next_step(puzzle, marks)).technique > NONE:
        sentence = sentence_of(puzzle, marks, link)
        chain.append({"rule": TECHNIQUES[link.technique], "text": sentence, **_as_json(link)})
        marks |= link.marks
    supposed, verdict = ("water", "holds a ship") if truth == model.PIECE else ("a ship", "is water")
    text = (
        f"Suppose {supposed} at {square_name(cell)}, and follow what that forces: "
        f"{fault_of(puzzle, marks, link)}. So that square {verdict}."
    )
    return Hint(TECHNIQUES[LOOKAHEAD], text, [cell], _as_json(step) | {"chain": chain})


def _as_json(step: Deduction) -> Json:
    return {
        key: [list(cell) for cell, symbol in step.marks.items() if symbol == wanted]
        for key, wanted in (("ships", model.PIECE), ("water", model.WATER))
    }


@entry_kernel
def _deduce(
    height: int, width: int, encoded: bytes, fleet: bytes, position: bytes, out: Bytes
) -> tuple[int, int]:
    """Return the next technique and its subject, and write the squares that it decides to `out`."""
    board = blank_board(height, width)
    unpack(board, encoded)
    clues = clues_of(board, fleet)
    unpack(board, position)
    known = given_squares(clues_of(board, fleet))
    step = deduce(clues, known)
    if step.technique == NONE:
        step = look_ahead(clues, known, Known(no_squares(), no_squares()), 1)
    elif step.technique in (WATER_ROUND, SHIP_END):
        step = _from_one_piece(clues, known, step)
    fill(board, ~no_squares(), UNKNOWN)
    fill(board, step.ships, PIECE)
    fill(board, step.water, WATER)
    write_out(board, 0, out, 0)
    return step.technique, step.subject


@kernel
def _from_one_piece(clues: Clues, known: Known, step: Step) -> Step:
    """Narrow a step to what follows from the first piece that contributes to it."""
    for place in range(PLACES):
        piece = known.ships & square_at(place)
        ships, water = step.ships & ship_ends(clues, known, piece), step.water & water_round(clues, piece)
        if ships | water:
            return Step(step.technique, ships, water, place)
    return step
