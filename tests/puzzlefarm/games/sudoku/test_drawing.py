from puzzlefarm.games.sudoku import game
from puzzlefarm.picture import Barrier, Label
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
