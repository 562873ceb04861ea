"""Gives a grid's steps, plays their moves, and finds a position's mistakes."""

from collections.abc import Iterator, Sequence

from puzzlefarm.game import Hint
from puzzlefarm.games.sudoku.candidates import CandidateGrid, check_fit
from puzzlefarm.games.sudoku.checking import check
from puzzlefarm.games.sudoku.deductions import Deduction, deductions_to_a_digit
from puzzlefarm.games.sudoku.model import BLANK, Elimination, Position, Puzzle, Rules
from puzzlefarm.games.sudoku.reasons import step_of
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.hints import mistake, solution_for_hints
from puzzlefarm.kit.rows import Rows
from puzzlefarm.steps import Move, Step, cell_phrase


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    _solution(puzzle)
    grid = CandidateGrid.of(puzzle, position)
    while not all(grid.squares) and (explained := steps_to_a_digit(grid)):
        for deduction, step in explained:
            yield step
            grid = grid.without(deduction.struck)
        grid = grid.with_digit((deduction.places[0], deduction.digits[0]))


def steps_to_a_digit(grid: CandidateGrid) -> list[tuple[Deduction, Step]]:
    """Return the steps as far as the next digit, each with its deduction, or none if the solver is stuck."""
    explained = []
    for deduction in deductions_to_a_digit(grid):
        explained.append((deduction, step_of(grid, deduction)))
        grid = grid.without(deduction.struck)
    return explained


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    rows, ruled_out = [list(row) for row in position.grid or puzzle.grid], set(position.ruled_out)
    for move in moves:
        if move.kind == "place":
            rows[move.cell[0]][move.cell[1]] = str(move.value)
        else:
            ruled_out.add(Elimination(cell=move.cell, digit=int(move.value)))
    return Position(grid=tuple(map("".join, rows)), ruled_out=tuple(ruled_out))


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    check_fit(puzzle, position)
    side, right, written = len(puzzle.grid), _solution(puzzle), position.grid or puzzle.grid
    wrong_digits = [
        mistake(f"The {digit} at {_name((row, column))} is wrong. Take it back.", [(row, column)])
        for row, column in all_cells(side, side)
        if (digit := written[row][column]) not in (BLANK, right[row][column])
    ]
    return wrong_digits + [
        mistake(f"Ruling out {one.digit} at {_name(one.cell)} is wrong. Take it back.", [one.cell])
        for one in position.ruled_out
        if right[one.cell[0]][one.cell[1]] == str(one.digit)
    ]


def _solution(puzzle: Puzzle) -> Rows:
    return solution_for_hints(check(puzzle, Rules(), None, 2), "grid").grid


def _name(cell: Cell) -> str:
    return cell_phrase(cell).in_words({}).lower()
