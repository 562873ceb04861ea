from collections import Counter
from random import Random

import pytest

from puzzlefarm.games.ships.deductions import tiers_of
from puzzlefarm.games.ships.grades import TECHNIQUES
from puzzlefarm.games.ships.lookaheads import failing, shortest
from puzzlefarm.games.ships.marks import marks_in, ships_at, water_at
from puzzlefarm.games.ships.sentences import MESSAGES
from tests.puzzlefarm.games.ships import plain
from tests.puzzlefarm.games.ships.puzzles import CONTRADICTIONS, first_fault, made, position, puzzle

# With the fleet 3 2 1 1: counts, given squares and position, then the step's ships, water and words.
POSITIONS = {
    "full-line": (
        ("20113", "11212", "..... ..... ....o ..... ....>", "..#~~ ~~~~~ ~~~~# #~~~~ ~~###"),
        ([], [[0, 0]], "Column 1 already has its one ship piece"),
    ),
    "water-round": (
        ("12112", "12031", "..... ..... ..... ..... .v...", "..~.. ..~.. ..~.. ..~.. .#~.."),
        ([], [[3, 0], [4, 0]], "row 5 column 2 ends a ship"),
    ),
    "ship-end": (
        ("11212", "11302", "..... ..... ..... ..... ....v", "...~. ...~. ...~. ...~. ...~#"),
        ([[3, 4]], [], "goes on to row 4 column 5"),
    ),
    "forced-line": (
        ("12202", "04021", "..... ..... ..... ..... ....o", "~#~~~ ~#~#~ ~#~#~ ~~~~~ ~.~~#"),
        ([[4, 1]], [], "Row 5 has only just room for its 2 ship pieces"),
    ),
    "no-fit": (
        ("30211", "10411", None, ".~##. ~~~~~ .~#~. ~~#~~ ~~#~~"),
        ([], [[0, 4]], "fits over row 1 column 5"),
    ),
    "unfinished-ship": (
        ("12121", "12103", "..... ..... ..... ..o.. .....", "~#~~~ ~#~~# ~~~~# .~#~. .~~~."),
        ([[3, 4]], [], "also covers row 4 column 5"),
    ),
    "only-places": (
        ("12211", "20203", "..... o...+ ..... ..... .....", "~~~~# #~~~# ~~#~# .~.~~ .~.~~"),
        ([[3, 2]], [], "a ship of length 2, so it covers row 4 column 3"),
    ),
    "overlap": (
        ("40111", "11131", "..... ..... ..... ..... ...v.", "#.#.# ~~~~~ ~.~.~ ~~~#~ ~~~#~"),
        ([], [[2, 3]], "length 2 lies, it touches row 3 column 4"),
    ),
    "lookahead": (
        ("20113", "21211", "..... ..... ..... ..... ...+.", ".#.~~ ~~~~~ .~.~~ #~~~~ ~~###"),
        ([], [[2, 0]], "With a ship at row 3 column 1"),
    ),
}


def open_steps(marks):
    """Return all that the techniques show at once, or else the lookahead."""
    steps = [step for _, probes in tiers_of(marks.layout) for probe in probes if (step := probe(marks))]
    return steps or [probe(marks) for probe in shortest(marks)[1]]


@pytest.mark.parametrize("technique", TECHNIQUES[1:])
def test_each_technique_finds_its_squares(technique):
    (rows, cols, given, marked), (ships, water, words) = POSITIONS[technique]
    steps = open_steps(marks_in(puzzle(rows, cols, "3211", given), position(marked)))
    step = min(steps, key=lambda one: TECHNIQUES.index(one.rule))
    assert (step.rule, step.moves) == (technique, ships_at(map(tuple, ships)) + water_at(map(tuple, water)))
    assert words in step.reason.in_words(MESSAGES)


@pytest.mark.parametrize(("one", "rows", "rule", "words"), CONTRADICTIONS)
def test_each_contradiction_is_explained(one, rows, rule, words):
    fault = first_fault(one, rows)
    assert fault.rule == rule
    assert fault.reason.in_words(MESSAGES).endswith(f"{words}.")


def holds(move, grid):
    return (grid[move.cell[0]][move.cell[1]] == "#") == (move.kind == "place")


@pytest.mark.slow
def test_no_technique_removes_a_true_possibility_among_several_solutions():
    used = Counter()
    for seed in range(200):
        random, full = Random(seed), made("medium", seed).puzzle
        given = ["".join(symbol if random.random() < 0.5 else "." for symbol in row) for row in full.given]
        one = puzzle(full.rows, full.cols, full.fleet, given)
        grids, marks = plain.solutions(one), marks_in(one, position())
        while len(grids) > 1:
            assert not any(holds(move, grid) for move in failing(marks) for grid in grids)
            steps = open_steps(marks)
            moves = [move for step in steps for move in step.moves]
            assert all(holds(move, grid) for move in moves for grid in grids)
            used.update(step.rule for step in steps)
            if not steps:
                r, c = cell = random.choice(marks.open_among(marks.layout.given))
                moves = (ships_at if random.choice(grids)[r][c] == "#" else water_at)([cell])
                grids = [grid for grid in grids if holds(*moves, grid)]
            marks = marks.after(moves)
    assert min(used[technique] for technique in TECHNIQUES[1:]) >= 5, used
