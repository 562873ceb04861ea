from random import Random

import pytest

from puzzlefarm.games.slidesmith import game
from tests.puzzlefarm.games.slidesmith.puzzles import TYPED, check, made, run


def key(puzzle):
    return game.duplicate_key(puzzle, None)


def changed(values, rows_of, cell_of):
    walls = [[cell_of(*cell) for cell in wall] for wall in values["walls"]]
    patterns = list(map(rows_of, values["patterns"]))
    return values | {"board": rows_of(values["board"]), "walls": walls, "patterns": patterns}


def eight_ways(values):
    for _ in range(4):
        values = changed(
            values, lambda rows: list(map("".join, zip(*rows[::-1], strict=True))), lambda r, c: (c, 4 - r)
        )
        yield values
        yield changed(values, lambda rows: rows[::-1], lambda r, c: (4 - r, c))


def renamed(values, random):
    names = str.maketrans("ABCDEF", "".join(random.sample("ABCDEF", 6)))
    return changed(values, lambda rows: [row.translate(names) for row in rows], lambda *cell: cell)


@pytest.mark.slow
def test_a_run_keeps_its_key_twins_and_grade_under_every_motion_and_renaming():
    random, gaps = Random(0), set()
    for seed in range(120):
        puzzle = made("medium", seed).puzzle
        gaps.add("".join(puzzle.board).index("."))
        twins, grade = set(game.twins(puzzle)), check(puzzle).grade
        assert len(twins) == 8
        for values in eight_ways(puzzle.to_dict()):
            other = run(renamed(values, random))
            assert (key(other), set(game.twins(other)), check(other).grade) == (key(puzzle), twins, grade)
        assert {key(twin) for twin in twins} == {key(puzzle)}
    assert len(gaps) > 20


def test_another_board_wall_or_order_of_patterns_is_another_run():
    runs = [
        run(),
        run(board=["FDFCE", *TYPED["board"][1:]]),
        run(walls=TYPED["walls"][1:]),
        run(patterns=TYPED["patterns"][::-1]),
    ]
    assert len(set(map(key, runs))) == 4
