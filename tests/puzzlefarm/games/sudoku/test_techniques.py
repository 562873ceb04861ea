from collections import Counter
from random import Random

import pytest

from puzzlefarm.games.sudoku.deductions import apply_technique
from puzzlefarm.games.sudoku.grades import FORCING_CHAIN, NAKED_SINGLE, TECHNIQUES
from puzzlefarm.kit.bits import as_words
from tests import outside
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import check, generated, text_of, thinned

ALL = "123456789"


def places(squares):
    """Return the places of squares given as row and column, counting from 1, such as "11 14"."""
    return [9 * int(square[0]) + int(square[1]) - 10 for square in squares.split()]


def row(number):
    return " ".join(f"{number}{column}" for column in ALL)


def column(number):
    return " ".join(f"{row}{number}" for row in ALL)


BOX = "11 12 13 21 22 23 31 32 33"


def holding(**digits_by_square):
    """Return the candidates that are missing if each named square, such as r11, holds only these digits."""
    return {
        (places(square[1:])[0], digit)
        for square, digits in digits_by_square.items()
        for digit in set(ALL) - set(str(digits))
    }


def among(digits, squares, but=""):
    return {(place, digit) for place in set(places(squares)) - set(places(but)) for digit in str(digits)}


POSITIONS = [
    ("hidden-single", among(1, row(1), "11"), among(23456789, "11") | among(1, f"{column(1)} {BOX}", row(1))),
    ("naked-single", holding(r11=1), among(1, f"{row(1)} {column(1)} {BOX}", "11")),
    ("locked-candidates", among(1, BOX, "11 12"), among(1, row(1), BOX)),
    ("locked-candidates", among(1, column(1), "11 21 31"), among(1, BOX, column(1))),
    ("naked-pair", holding(r11=12, r15=12), among(12, row(1), "11 15")),
    ("hidden-pair", among(12, row(1), "11 15"), among(3456789, "11 15")),
    ("naked-triple", holding(r11=12, r15=23, r19=13), among(123, row(1), "11 15 19")),
    ("hidden-triple", among(123, column(1), "11 51 91"), among(456789, "11 51 91")),
    (
        "x-wing",
        among(1, f"{row(1)} {row(5)}", "11 15 51 55"),
        among(1, f"{column(1)} {column(5)}", "11 15 51 55"),
    ),
    (
        "swordfish",
        among(1, f"{column(1)} {column(5)} {column(9)}", "11 51 55 95 19 99"),
        among(1, f"{row(1)} {row(5)} {row(9)}", f"{column(1)} {column(5)} {column(9)}"),
    ),
    ("xy-wing", holding(r11=12, r15=13, r51=23), among(3, "55")),
    ("xyz-wing", holding(r11=123, r15=13, r22=23), among(3, "12 13")),
    (
        "simple-colouring",
        among(1, f"{row(1)} {column(5)} {row(5)}", "11 15 55 52"),
        among(1, "41 61 22 32"),
    ),
    (
        "simple-colouring",
        among(1, f"{row(1)} {column(5)} {row(5)} {column(2)}", "11 15 55 52 22"),
        among(1, "11 55 22"),
    ),
    ("forcing-chain", holding(r15=13, r51=14, r55=34), among(1, "11")),
]


def marks_of(candidates, grid=""):
    marks = [0] * 10
    for place, digit in candidates:
        marks[0] |= 1 << place
        marks[int(digit)] |= 1 << place
    for place, digit in enumerate(grid):
        if digit != ".":
            marks[int(digit)] |= 1 << place
    return tuple(marks)


def struck_by(name, missing):
    candidates = {(place, digit) for place in range(81) for digit in ALL} - missing
    _, after = apply_technique(9, as_words(marks_of(candidates)), TECHNIQUES.index(name))
    return {(place, digit) for place, digit in candidates if not after[int(digit)] >> place & 1}


@pytest.mark.parametrize(("name", "missing", "struck"), POSITIONS, ids=[name for name, *_ in POSITIONS])
def test_a_technique_strikes_just_what_its_pattern_rules_out(name, missing, struck):
    assert struck_by(name, missing) == struck
    assert not struck_by(name, set())


def test_every_technique_has_a_position():
    assert {name for name, *_ in POSITIONS} == set(TECHNIQUES)


def test_a_fish_with_a_fin_is_no_fish():
    assert not struck_by("x-wing", among(1, f"{row(1)} {row(5)}", "11 15 51 55 56"))


def uses_of_sound_techniques(grid, solutions):
    """Solve, and wherever singles are stuck try every technique, whether or not it is the simplest."""
    side, uses = len(plain.shape_of(len(grid)).digits), Counter()
    true = marks_of({pair for solution in solutions for pair in enumerate(solution)})
    marks = marks_of([(p, d) for p, digits in plain.candidates(grid).items() for d in digits], grid)
    while marks[0]:
        words, simplest = as_words(marks), None
        for technique, name in enumerate(TECHNIQUES):
            if simplest and technique in (NAKED_SINGLE + 1, FORCING_CHAIN):
                break
            _, after = apply_technique(side, words, technique)
            if after != marks:
                assert not any(true[digit] & ~after[digit] for digit in range(1, 10)), (name, grid)
                uses[name] += 1
                simplest = simplest or after
        if not simplest:
            break
        marks = simplest
    return uses


@pytest.mark.slow
def test_no_technique_strikes_a_digit_of_any_solution_of_a_grid_with_several():
    random, uses = Random(1), Counter()
    for name in "medium", "hard", "expert":
        for grid, _ in generated(name, 70):
            grid = thinned(grid, 2 if name == "medium" else 1, random)
            if 1 < check(grid, most=30).solutions < 30:
                uses += uses_of_sound_techniques(grid, plain.solutions(grid))
    assert set(uses) == set(TECHNIQUES)


@pytest.mark.slow
def test_no_technique_strikes_a_true_digit_of_the_outside_grids():
    uses = Counter()
    for name in "sudoku-rated", "sudoku6-tatham", "sudoku-counts":
        for grid in (row["grid"] for row in outside.rows(name)):
            finding = check(grid, most=100)
            if finding.solutions == 1:
                uses += uses_of_sound_techniques(grid, [text_of(finding.solution)])
            elif 1 < finding.solutions < 100:
                uses += uses_of_sound_techniques(grid, plain.solutions(grid))
    assert set(uses) == set(TECHNIQUES)
