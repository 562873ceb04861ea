"""Playing by hand: the player picks a square, and then a digit for it."""

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Position, Puzzle
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_ERASE = Tool("Erase", "Delete")


def controls(puzzle: Puzzle) -> Controls:
    digits = [Tool(digit, digit) for digit in DIGITS[: len(puzzle.grid)]]
    return Controls("Pick a square, and then its digit.", [*digits, _ERASE], cell_first=True)


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    (row, column), rows = tap.cell, list(position.grid or puzzle.grid)
    if puzzle.grid[row][column] != BLANK:
        raise AnswerIsNo("That digit is given.")
    digit = BLANK if tap.tool == _ERASE.name else tap.tool
    if rows[row][column] == digit:
        return position
    rows[row] = rows[row][:column] + digit + rows[row][column + 1 :]
    return Position(grid=tuple(rows), ruled_out=position.ruled_out)


def tally(puzzle: Puzzle, position: Position) -> Tally:
    squares = zip("".join(puzzle.grid), "".join(position.grid or puzzle.grid), strict=True)
    written = [digit != BLANK for clue, digit in squares if clue == BLANK]
    return Tally(sum(written), len(written), "Digits")
