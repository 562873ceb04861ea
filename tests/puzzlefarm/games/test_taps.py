"""What taps do in each game, without a browser."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from puzzlefarm import generate
from puzzlefarm.authoring.tap_faults import faults_in_taps
from puzzlefarm.catalog import load_game
from puzzlefarm.engine.check import read_claim
from puzzlefarm.engine.solving import Solving
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.models import parse
from puzzlefarm.reading import Entry
from puzzlefarm.taps import Controls, Tally, Tap, Tool
from tests.players import winning_taps
from tests.shell import GAMES

RECIPES = [(game, "six-fish-island" if game == "seiche" else "hard") for game in GAMES] + [
    ("stars", "two-easy")
]


@pytest.mark.parametrize(("name", "recipe"), RECIPES)
def test_taps_reach_the_solution_and_only_the_last_fills_the_tally(name, recipe):
    for seed in range(3):
        record = generate(name, recipe, seed).to_dict()
        claim = read_claim(Entry(1, record))
        game, puzzle, position = claim.game, claim.puzzle, claim.game.about.position()
        for tap in winning_taps(record):
            done, total, _ = game.taps.tally(puzzle, position)
            assert done < total
            position = game.taps.tap(puzzle, position, tap)
        assert game.taps.tally(puzzle, position).done == total
        assert game.is_solved(puzzle, position)


def after(name, puzzle, *taps):
    game = load_game(name)
    puzzle, position = parse(game.about.puzzle, puzzle, name), game.about.position()
    for tap in taps:
        position = game.taps.tap(puzzle, position, tap)
    return {key: value for key, value in position.to_dict().items() if value}


def drag(tool, *cells):
    return [Tap(cell, tool, dragged_from=before) for before, cell in pairwise(cells)]


SUDOKU = "sudoku", {"grid": ["12..", "34..", "....", "...."]}
STARS = "stars", {"regions": ["AABB", "AABB", "CCDD", "CCDD"]}
POND = "seiche", {"water": ["...#", "....", "....", "...."], "fish": 1, "ripples": [[0, 1, 2]]}
SHIPS = "ships", {"rows": [1, 0], "cols": [0, 1, 0], "fleet": [1], "given": ["~..", "..."]}
CROSS = "bridges", {"grid": [".1.", "2.2", ".1."]}
TRAIL = "trail", {"height": 3, "width": 3, "numbers": [[0, 0], [2, 2]], "walls": [[[0, 0], [1, 0]]]}
LINES = "lines", {"shape": ["...."], "lines": [[[0, 0], [0, 1]], [[0, 2], [0, 3]]]}
ACROSS, DOWN = Tap((1, 1), "Bridge", (1, 2)), Tap((1, 1), "Bridge", (0, 1))


@pytest.mark.parametrize(
    ("board", "taps", "position"),
    [
        (SUDOKU, [Tap((0, 2), "3"), Tap((0, 2), "1")], {"grid": ["121.", "34..", "....", "...."]}),
        (SUDOKU, [Tap((0, 2), "3"), Tap((0, 2), "Erase")], SUDOKU[1]),
        (STARS, [Tap((0, 0), "Star")] * 2, {}),
        (STARS, [Tap((0, 0), "Star"), Tap((0, 0), "Cross")], {"empty": [[0, 0]]}),
        (STARS, [Tap((0, 0), "Star"), *drag("Star", (0, 0), (0, 1))], {"stars": [[0, 0]], "empty": [[0, 1]]}),
        (POND, drag("Fish", (0, 0), (0, 1), (0, 2), (0, 3)), {"empty": [[0, 0], [0, 2]]}),
        (POND, [Tap((1, 1), "Empty"), Tap((1, 1), "Fish")], {"fish": [[1, 1]]}),
        (SHIPS, [Tap((0, 1), "Ship"), *drag("Water", (0, 0), (0, 1), (0, 2))], {"grid": [".#~", "..."]}),
        (SHIPS, [Tap((0, 1), "Ship")] * 2, {"grid": ["...", "..."]}),
        (CROSS, [DOWN], {"bridges": [[[0, 1], [2, 1], 1]]}),
        (CROSS, [ACROSS, DOWN], {"bridges": [[[1, 0], [1, 2], 2]]}),
        (CROSS, [ACROSS] * 3, {}),
        (CROSS, drag("Bridge", (1, 2), (1, 1), (1, 0)), {"bridges": [[[1, 0], [1, 2], 1]]}),
        (CROSS, [ACROSS, replace(ACROSS, tool="No bridge")], {"limits": [[[1, 0], [1, 2], 0]]}),
        (CROSS, [Tap((1, 0), "Bridge", (1, 1)), Tap((0, 0), "Bridge")], {}),
        (("bridges", {"grid": ["11"]}), [Tap((0, 0), "Bridge", (0, 1))], {"bridges": [[[0, 0], [0, 1], 1]]}),
        (TRAIL, [Tap((0, 2), "Path"), Tap((0, 1), "Path")], {"path": [[0, 0], [0, 1]]}),
        (TRAIL, drag("Path", (0, 0), (0, 1), (0, 2), (0, 1)), {"path": [[0, 0], [0, 1]]}),
        (TRAIL, drag("Path", (2, 1), (2, 0)), {"path": [[0, 0]], "links": [[[2, 0], [2, 1]]]}),
        (TRAIL, [Tap((1, 1), "Rule out", (1, 2))], {"path": [[0, 0]], "ruled_out": [[[1, 1], [1, 2]]]}),
        (TRAIL, [Tap((0, 0), "Rule out", (-1, 0))], {}),
        (LINES, [Tap((0, 2)), Tap((0, 3)), Tap((0, 1))], {"order": [1, 0]}),
    ],
)
def test_a_tap_does_what_a_player_expects(board, taps, position):
    assert after(*board, *taps) == position


@pytest.mark.parametrize(
    ("board", "taps", "words"),
    [
        (SUDOKU, [Tap((0, 0), "3")], "given"),
        (POND, [Tap((0, 3), "Fish")], "bank"),
        (POND, [Tap((0, 1), "Fish")], "ripple"),
        (SHIPS, [Tap((0, 0), "Ship")], "given"),
        (CROSS, [ACROSS, *drag("Bridge", (0, 1), (1, 1))], "cannot cross"),
        (TRAIL, [Tap((2, 0), "Path")], "wall"),
        (TRAIL, [Tap((1, 1), "Path")], "not in line"),
        (TRAIL, [Tap((0, 2), "Path"), *drag("Path", (0, 1), (1, 1))], "fork"),
        (TRAIL, drag("Path", (1, 2), (2, 2), (2, 1)), "last number"),
        (LINES, [Tap((0, 0))], "blocked at row 1, column 3"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(board, taps, words):
    with pytest.raises(AnswerIsNo, match=words):
        after(*board, *taps)


def test_slidesmith_refuses_a_tap_on_the_gap():
    run = generate("slidesmith", "easy", 1).puzzle
    with pytest.raises(AnswerIsNo, match="in line with the gap"):
        after("slidesmith", run, Tap(divmod("".join(run["board"]).index("."), 5)))


@pytest.mark.parametrize(
    ("spoilt", "words"),
    [
        ({"tap": lambda puzzle, position, tap: position}, "no tap changes"),
        ({"tap": lambda puzzle, position, tap: type(position)(order=(999,))}, "the game refuses"),
        ({"tally": lambda *_: Tally(1, 2, "Lines")}, "never counts as solved"),
        ({"controls": lambda _: Controls("", [Tool("A", "a"), Tool("B", "a")])}, "same name or key"),
    ],
)
def test_conform_names_each_fault_in_taps(monkeypatch, spoilt, words):
    solving = Solving.of(read_claim(Entry(1, generate("lines", "easy", 1).to_dict())))
    assert list(faults_in_taps(solving)) == []
    sound = {name: getattr(solving.game.taps, name) for name in ("controls", "tap", "tally")}
    monkeypatch.setattr(solving.game, "taps", SimpleNamespace(**sound | spoilt))
    assert words in next(faults_in_taps(solving))
