from collections import Counter
from random import Random

import pytest

from puzzlefarm.games.ships.grades import NONE, TECHNIQUES
from puzzlefarm.games.ships.hints import next_step
from puzzlefarm.games.ships.sentences import fault_of
from tests.puzzlefarm.games.ships import plain
from tests.puzzlefarm.games.ships.puzzles import hint, made, marks_in, puzzle

# With the fleet 3 2 1 1: counts, given squares and position, then the hint's ships, water and words.
POSITIONS = {
    "full-line": (
        ("20113", "11212", "..... ..... ....o ..... ....>", "..#~~ ~~~~~ ~~~~# #~~~~ ~~###"),
        ([], [[0, 0]], "Column 1 already has its one ship piece"),
    ),
    "water-round": (
        ("12112", "12031", "..... ..... ..... ..... .v...", "..~.. ..~.. ..~.. ..~.. .#~.."),
        ([], [[3, 0], [4, 0]], "row 5, column 2 ends a ship"),
    ),
    "ship-end": (
        ("11212", "11302", "..... ..... ..... ..... ....v", "...~. ...~. ...~. ...~. ...~#"),
        ([[3, 4]], [], "goes on to row 4, column 5"),
    ),
    "forced-line": (
        ("12202", "04021", "..... ..... ..... ..... ....o", "~#~~~ ~#~#~ ~#~#~ ~~~~~ ~.~~#"),
        ([[4, 1]], [], "Row 5 has only just room for its 2 ship pieces"),
    ),
    "no-fit": (
        ("30211", "10411", None, ".~##. ~~~~~ .~#~. ~~#~~ ~~#~~"),
        ([], [[0, 4]], "fits over row 1, column 5"),
    ),
    "unfinished-ship": (
        ("12121", "12103", "..... ..... ..... ..o.. .....", "~#~~~ ~#~~# ~~~~# .~#~. .~~~."),
        ([[3, 4]], [], "beside row 4, column 5 is unfinished"),
    ),
    "only-places": (
        ("12211", "20203", "..... o...+ ..... ..... .....", "~~~~# #~~~# ~~#~# .~.~~ .~.~~"),
        ([[3, 2]], [], "ships of length 2, so they cover row 4, column 3"),
    ),
    "overlap": (
        ("40111", "11131", "..... ..... ..... ..... ...v.", "#.#.# ~~~~~ ~.~.~ ~~~#~ ~~~#~"),
        ([], [[2, 3]], "length 2 lies, it touches row 3, column 4"),
    ),
    "lookahead": (
        ("20113", "21211", "..... ..... ..... ..... ...+.", ".#.~~ ~~~~~ .~.~~ #~~~~ ~~###"),
        ([], [[0, 2]], "Suppose a ship at row 1, column 3"),
    ),
}


@pytest.mark.parametrize("technique", TECHNIQUES[1:])
def test_each_technique_finds_its_squares(technique):
    (rows, cols, given, position), (ships, water, words) = POSITIONS[technique]
    step = hint(puzzle(rows, cols, "3211", given), position)
    assert (step.rule, step.details["ships"], step.details["water"]) == (technique, ships, water)
    assert words in step.text


@pytest.mark.parametrize(
    ("one", "position", "fault"),
    [
        (puzzle("101", "101", "11"), "#.# ... ...", "row 1 gets too many ship pieces"),
        (puzzle("101", "101", "11"), "~.. ~.. ~..", "column 1 gets too few ship pieces"),
        (puzzle("11", "11", "11"), "#. .#", "the square at row 1, column 1 has to be both ship and water"),
        (puzzle("4", "110101", "21"), "##~#~#", "there are too many ships of length 1"),
        (puzzle("1001", "1001", "2"), ".~~. ~~~~ ~~~~ .~~.", "a ship of length 2 has nowhere to go"),
        (puzzle("3", "1101", "1"), "##~#", "no missing ship fits the piece at row 1, column 1"),
    ],
)
def test_each_contradiction_is_explained(one, position, fault):
    marks = marks_in(position.split())
    step = next_step(one, marks)
    assert step.technique < NONE
    assert fault_of(one, marks, step) == fault


def test_no_technique_removes_a_true_possibility_among_several_solutions():
    used = Counter()
    for seed in range(200):
        random, full = Random(seed), made("medium", seed).puzzle
        given = ["".join(symbol if random.random() < 0.5 else "." for symbol in row) for row in full.given]
        one = puzzle(full.rows, full.cols, full.fleet, given)
        grids, marks = plain.solutions(one), marks_in(given)
        while len(grids) > 1:
            step = next_step(one, marks)
            assert step.technique >= NONE
            assert all(grid[r][c] == symbol for grid in grids for (r, c), symbol in step.marks.items())
            used[TECHNIQUES[step.technique]] += 1
            marks |= step.marks
            if step.technique == NONE:
                r, c = random.choice([cell for cell in marks_in(grids[0]) if cell not in marks])
                marks[r, c] = random.choice(grids)[r][c]
                grids = [grid for grid in grids if grid[r][c] == marks[r, c]]
    assert min(used[technique] for technique in TECHNIQUES) >= 5, used
