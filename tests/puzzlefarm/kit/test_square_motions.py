from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.motions import SQUARE_MOTIONS


def test_the_square_has_eight_motions():
    moved = {"".join(motion.of_rows(("ab", "cd"))) for motion in SQUARE_MOTIONS}
    assert moved == {"abcd", "badc", "cdab", "dcba", "acbd", "bdac", "cadb", "dbca"}


def test_a_cell_lands_where_its_letter_does_even_in_an_oblong():
    rows = ("abc", "def")
    for motion in SQUARE_MOTIONS:
        for row, column in all_cells(2, 3):
            new_row, new_column = motion.of_cell((row, column), 2, 3)
            assert motion.of_rows(rows)[new_row][new_column] == rows[row][column]
