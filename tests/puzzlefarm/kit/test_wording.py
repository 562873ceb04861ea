from puzzlefarm.kit.wording import listed, way_name


def test_only_the_last_of_a_list_comes_after_and():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]


def test_rows_count_downwards():
    ends = (0, 1), (2, 1), (1, 0), (1, 2)
    assert [way_name((1, 1), end) for end in ends] == ["up", "down", "left", "right"]
