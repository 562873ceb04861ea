from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.model import Elimination, Position, Puzzle
from puzzlefarm.picture import Barrier, Label, Notes
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import made, text_of


def marks(kind, puzzle, solution=None):
    return [mark for mark in game.draw(puzzle, solution).panels[0].marks if isinstance(mark, kind)]


def test_clues_are_bold_and_the_solution_is_not():
    one = made("easy")
    labels = marks(Label, one.puzzle, one.solution)
    assert "".join(label.text for label in labels) == text_of(one.solution)
    assert "".join(label.text if label.bold else "." for label in labels) == text_of(one.puzzle)
    assert marks(Label, one.puzzle) == [label for label in labels if label.bold]


def test_heavy_lines_part_the_boxes():
    walls = {mark.wall for mark in marks(Barrier, made("easy").puzzle)}
    assert len(walls) == 18
    for wall in walls:
        assert not any({6 * row + column for row, column in wall} <= box for box in plain.Shape(6).boxes)


def test_a_solution_of_another_size_is_left_out():
    puzzle = made("hard").puzzle
    assert game.draw(puzzle, made("easy").solution) == game.draw(puzzle, None)


def test_a_position_of_digits_is_drawn_as_a_solution_is():
    one = made("easy")
    assert game.draw_position(one.puzzle, Position()) == game.draw(one.puzzle, None)
    assert game.draw_position(one.puzzle, Position(grid=one.solution.grid)) == game.draw(
        one.puzzle, one.solution
    )


def test_candidates_are_drawn_while_an_elimination_says_more_than_the_digits():
    def notes(digit):
        position = Position(ruled_out=(Elimination(cell=(0, 1), digit=digit),))
        [panel] = game.draw_position(Puzzle(grid=("1...", "....", "....", "....")), position).panels
        return {(mark.cell, mark.tone): mark.text.rstrip() for mark in panel.marks if isinstance(mark, Notes)}

    assert not notes(1)
    assert (notes(3)[(0, 1), "ink"], notes(3)[(0, 1), "red"], notes(3)[(3, 3), "ink"]) == (
        " 2 4",
        "  3",
        "1234",
    )
