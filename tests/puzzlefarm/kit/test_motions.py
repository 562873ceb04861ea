from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS, moved_texts

ROWS = ("abc", "def")


def test_a_rectangles_motions_are_the_identity_two_mirrors_and_the_half_turn():
    moved = [motion.of_rows(ROWS) for motion in RECTANGLE_MOTIONS]
    assert moved == [("abc", "def"), ("cba", "fed"), ("def", "abc"), ("fed", "cba")]


def test_the_square_has_eight_motions():
    moved = {"".join(motion.of_rows(("ab", "cd"))) for motion in SQUARE_MOTIONS}
    assert moved == {"abcd", "badc", "cdab", "dcba", "acbd", "bdac", "cadb", "dbca"}


def test_a_cell_lands_where_its_letter_does_even_in_an_oblong():
    for motion in SQUARE_MOTIONS:
        for row, column in all_cells(2, 3):
            new_row, new_column = motion.of_cell((row, column), 2, 3)
            assert motion.of_rows(ROWS)[new_row][new_column] == ROWS[row][column]


def test_moved_texts_are_the_rows_under_each_motion():
    for transposing, motions in (False, RECTANGLE_MOTIONS), (True, SQUARE_MOTIONS):
        expected = ["/".join(motion.of_rows(ROWS)) for motion in motions]
        assert sorted(moved_texts(ROWS, transposing, "/")) == sorted(expected)
