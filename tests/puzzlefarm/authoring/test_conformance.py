from dataclasses import replace
from pathlib import Path

import pytest

from puzzlefarm import generate
from puzzlefarm.authoring.step_faults import faults_in_steps
from puzzlefarm.catalog import load_game
from puzzlefarm.engine.check import read_claim
from puzzlefarm.engine.solving import Solving
from puzzlefarm.reading import Entry
from puzzlefarm.steps import phrase
from tests.edits import edited_sums


def test_a_game_without_a_fault_conforms(shell):
    report = shell.run("conform sums --json", PYTHONPATH=sums_with(shell, "", "")).json()
    assert (report["ok"], len(report["tests"])) == (True, 10)


def sums_with(shell, old, new):
    """A copy of the test game with one edit, and only a recipe that makes puzzles."""
    variables = edited_sums(shell, old, new)
    Path(variables["PYTHONPATH"], "sums/recipes.toml").write_text("[plenty]\ntop = 1000")
    return variables["PYTHONPATH"]


LOOKALIKES = """    def lookalikes(self):
        return self

    def traits(self, puzzle, solution):
        return solution.total.to_bytes(8)

    def keys(self, traits, rules):
        return [int.from_bytes(traits)]

    def any_alike(self, traits, others, rules):
        return True

    def twins("""
FIRST_TERM_AS_KEY = (
    "    def duplicate_key(self, puzzle, solution):\n        return b'%d' % puzzle.terms[0]\n\n    def twins("
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("stream.for_try(number)", "stream.for_try(number + hash('a') % 9999)", {"determinism"}),
        (
            "stream.for_try(number)",
            "stream.for_try(number + vars(self).setdefault('first', stream.key % 9999))",
            {"determinism"},
        ),
        ('(fault == "lie")', "(terms[0] < 300)", {"agreement"}),
        ('{"odd": number}', '{"duplicate": number}', {"agreement"}),
        (
            '{"score": total % rules.score_base}',
            '{"score": total % rules.score_base, "terms": puzzle.terms}',
            {"json"},
        ),
        ("    def twins(", FIRST_TERM_AS_KEY, {"duplicates"}),
        (
            "[puzzle, Puzzle(terms=puzzle.terms[::-1])]",
            "[Puzzle(terms=(puzzle.terms[0] + 1, 0, 0))]",
            {"duplicates"},
        ),
        ("    def twins(", LOOKALIKES, {"lookalikes"}),
        ('"blue"', '"mauve"', {"drawings-and-hints"}),
    ],
    ids=["hash", "state", "wrong", "outcome", "tuple", "key", "twins", "index", "tone"],
)
def test_each_broken_promise_fails_its_own_test(shell, old, new, failing):
    report = shell.run("conform sums --json", status=1, PYTHONPATH=sums_with(shell, old, new)).json()
    assert {test["name"] for test in report["tests"] if not test["ok"]} == failing


@pytest.mark.slow
def test_a_recipe_that_makes_nothing_is_named(shell):
    assert "hopeless made no sound puzzle" in shell.run("conform sums", status=1).out


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda steps: steps[:-1], "does not finish"),
        (lambda steps: steps[::-1], "contradicts the solution"),
        (lambda steps: [replace(steps[0], moves=()), *steps], "step 1 adds nothing"),
        (lambda steps: [replace(steps[0], reason=phrase("unlisted")), *steps[1:]], "uses 'unlisted'"),
        (lambda steps: [replace(steps[0], cells=[(99, 0)]), *steps[1:]], "off the board"),
        (lambda steps: [replace(steps[0], chain=[replace(steps[0], moves=())]), *steps[1:]], "a chain"),
    ],
)
def test_each_fault_in_steps_is_named(monkeypatch, spoil, words):
    game = load_game("lines")
    claim = read_claim(Entry(1, generate("lines", "easy", 1).to_dict()))
    assert list(faults_in_steps(Solving.of(claim))) == []
    steps = spoil(Solving.of(claim).steps)
    monkeypatch.setattr(game, "steps", lambda *_: steps)
    assert words in next(faults_in_steps(Solving.of(claim)))
