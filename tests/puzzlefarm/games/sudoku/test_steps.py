from dataclasses import replace
from functools import cache
from random import Random

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.candidates import CandidateGrid
from puzzlefarm.games.sudoku.deductions import deductions_by
from puzzlefarm.games.sudoku.grades import TECHNIQUES
from puzzlefarm.games.sudoku.model import Elimination, Position, Puzzle
from puzzlefarm.games.sudoku.reasons import step_of
from puzzlefarm.games.sudoku.sentences import MESSAGES
from puzzlefarm.steps import Move
from tests.puzzlefarm.games.messages import assert_every_message_is_used_with_just_its_blanks
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.plain_steps import assert_follows, filled, moves_of
from tests.puzzlefarm.games.sudoku.puzzles import BEYOND_CHAINS, RECIPES, generated, put, rows, text_of
from tests.puzzlefarm.games.sudoku.test_techniques import POSITIONS


def position_of(grid, ruled_out=()):
    side = len(rows(grid))
    struck = (Elimination(cell=divmod(place, side), digit=int(digit)) for place, digit in ruled_out)
    return Position(grid=rows(grid), ruled_out=tuple(struck))


def replayed(clues, solution, grid=None, ruled_out=frozenset()):
    """Check each step, and return it with the digits and the eliminations that came before it."""
    puzzle, grid, seen = Puzzle(grid=rows(clues)), grid or clues, []
    position = position_of(grid, ruled_out)
    for step in game.steps(puzzle, position):
        assert_follows(step, grid, ruled_out)
        seen.append((step, grid, ruled_out))
        moves, writes = moves_of(step, grid), step.moves[0].kind == "place"
        assert all((solution[place] == digit) == writes for place, digit in moves)
        grid, ruled_out = (filled(grid, moves), ruled_out) if writes else (grid, ruled_out | {*moves})
        position = game.play(puzzle, position, step.moves)
        assert position == position_of(grid, ruled_out)
    assert text_of(position) == solution
    assert game.is_solved(puzzle, position)
    return seen


@cache
def walks(name):
    return [replayed(*one) for one in generated(name, 8)]


def pattern_step(name, missing):
    every = frozenset((place, digit) for place in range(81) for digit in range(1, 10))
    grid = CandidateGrid(9, (0,) * 81, every - {(place, int(digit)) for place, digit in missing})
    [deduction] = deductions_by(grid, TECHNIQUES.index(name))
    return step_of(grid, replace(deduction, struck=deduction.struck & grid.candidates))


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_steps_follow_one_from_another_and_finish_the_grid(name):
    rules = {step.rule for walk in walks(name) for step, _, _ in walk}
    assert ("forcing-chain" in rules) == (name == "expert")


@pytest.mark.parametrize("name", ["medium", "hard", "expert"])
def test_steps_start_from_any_position_without_mistakes(name):
    random = Random(1)
    for clues, solution in generated(name, 4):
        marks = plain.candidates(clues)
        false = [(p, digit) for p in marks for digit in sorted(marks[p]) if digit != solution[p]]
        grid = filled(clues, [(place, solution[place]) for place in random.sample(sorted(marks), 2)])
        assert replayed(clues, solution, grid, frozenset(random.sample(false, 12)))


def test_every_elimination_is_needed_by_a_step_before_the_next_digit():
    def all_follow(later, ruled_out):
        try:
            for step, grid, _ in later:
                assert_follows(step, grid, ruled_out)
                ruled_out |= {*moves_of(step, grid)}
        except AssertionError:
            return False
        return True

    for walk in walks("hard"):
        for index, (step, grid, ruled_out) in enumerate(walk):
            if step.moves[0].kind == "rule-out":
                assert not all_follow([one for one in walk[index + 1 :] if one[1] == grid], ruled_out)


# The last colouring has a colour that sees itself, and its step is a shorter path.
PATTERNS = POSITIONS[2:-2] + POSITIONS[-1:]


@pytest.mark.parametrize(("name", "missing", "struck"), PATTERNS, ids=[one[0] for one in PATTERNS])
def test_a_pattern_strikes_what_it_rules_out_and_names_those_squares(name, missing, struck):
    step = pattern_step(name, missing)
    assert_follows(step, "." * 81, missing)
    assert set(moves_of(step, "." * 81)) == struck
    for place, _ in struck:
        assert f"row {place // 9 + 1} column {place % 9 + 1}" in step.reason.in_words(MESSAGES)


def test_a_colouring_keeps_only_its_shortest_path():
    name, missing, _ = POSITIONS[-2]
    step = pattern_step(name, missing)
    assert_follows(step, "." * 81, missing)
    assert len(step.cells) == 4


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("locked-candidates", "In box 1, 1 fits only in row 1, so"),
        ("swordfish", "In columns 1, 5 and 9, 1 fits only in rows 1, 5 and 9, so"),
        ("xy-wing", "Row 1 column 1 is 1 or 2. If it is 1, then row 1 column 5 is 3. If it is 2, then row 5"),
        ("simple-colouring", "Follow row 1 column 1, row 1 column 5, row 5 column 5 and row 5 column 2."),
        ("forcing-chain", "Writing 1 at row 1 column 1 would leave no digit for row "),
    ],
)
def test_a_sentence_names_the_parts_of_its_pattern(name, words):
    missing = next(missing for one, missing, _ in POSITIONS if one == name)
    assert pattern_step(name, missing).reason.in_words(MESSAGES).startswith(words)


def test_every_message_is_used_with_just_its_blanks():
    steps = [step for name in RECIPES for walk in walks(name) for step, _, _ in walk]
    steps += [pattern_step(name, missing) for name, missing, _ in POSITIONS[2:]]
    assert_every_message_is_used_with_just_its_blanks(MESSAGES, steps)


def test_every_wrong_digit_and_wrong_elimination_is_a_mistake():
    [(clues, solution)] = generated("easy", 1)
    puzzle, (a, b, c, d, *_) = Puzzle(grid=rows(clues)), plain.candidates(clues)
    wrong = {place: str(int(solution[place]) % 6 + 1) for place in (a, b, d)}
    position = position_of(put(put(clues, a, wrong[a]), b, wrong[b]), [(c, solution[c]), (d, wrong[d])])
    assert [one.cells for one in game.mistakes(puzzle, position)] == [[divmod(p, 6)] for p in (a, b, c)]
    assert game.hint(puzzle, position_of(clues, [(c, solution[c])])).rule == "mistake"


def test_a_wrong_move_can_be_played():
    puzzle = Puzzle(grid=rows("1" + "." * 15))
    position = game.play(puzzle, Position(), [Move("rule-out", (0, 1), 1), Move("place", (0, 1), 1)])
    assert position == position_of("11" + "." * 14, [(1, "1")])


@pytest.mark.parametrize(("cell", "digit", "words"), [((0, 6), 1, "off the board"), ((0, 0), 7, "end at 6")])
def test_an_elimination_that_does_not_fit_the_grid_is_bad_input(cell, digit, words):
    [(clues, _)] = generated("easy", 1)
    with pytest.raises(BadInput, match=words):
        game.hint(Puzzle(grid=rows(clues)), Position(ruled_out=(Elimination(cell=cell, digit=digit),)))


def test_steps_end_where_guessing_begins():
    assert not list(game.steps(Puzzle(grid=rows(BEYOND_CHAINS)), Position()))


def test_a_grid_with_several_solutions_has_no_steps():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        list(game.steps(Puzzle(grid=rows("123." + "." * 12)), Position()))
