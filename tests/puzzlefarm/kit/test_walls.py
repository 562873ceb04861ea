import pytest

from puzzlefarm.kit.walls import ends_of, walls_in_order


def test_walls_come_in_reading_order_with_the_first_cell_first():
    assert walls_in_order([((1, 2), (1, 1)), ((1, 0), (0, 0))], 2, 3) == (((0, 0), (1, 0)), ((1, 1), (1, 2)))


def test_a_wall_on_the_rim_is_refused():
    with pytest.raises(ValueError, match="not inside the board, which has 2 rows and 3 columns"):
        walls_in_order([((1, 2), (2, 2))], 2, 3)


def test_a_wall_runs_across_the_line_that_joins_its_cells():
    assert ends_of(((1, 1), (1, 2))) == ends_of(((1, 2), (1, 1))) == ((1, 2), (2, 2))
    assert ends_of(((1, 1), (2, 1))) == ((2, 1), (2, 2))
