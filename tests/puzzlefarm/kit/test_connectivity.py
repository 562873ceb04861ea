from puzzlefarm.kit.cells import beside
from puzzlefarm.kit.connectivity import pieces


def test_cells_that_meet_only_at_a_corner_are_in_different_components():
    assert pieces([(0, 0), (1, 2), (0, 1), (2, 2)], beside) == [[(0, 0), (0, 1)], [(1, 2), (2, 2)]]


def test_an_empty_graph_has_no_components():
    assert pieces([], beside) == []
