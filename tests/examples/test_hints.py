"""examples/hints.js in Chromium, on real packs, against the games' own judgement of each position."""

from dataclasses import replace
from random import Random
from urllib.parse import quote

import pytest
from playwright.sync_api import Error

import puzzlefarm
from puzzlefarm.catalog import load_game
from puzzlefarm.models import parse
from puzzlefarm.steps import Move
from tests.browser import chromium
from tests.publishing.packing import calendar_with_steps
from tests.puzzlefarm.games.seiche import plain as plain_seiche
from tests.puzzlefarm.games.sudoku import plain as plain_sudoku
from tests.shell import ROOT

RECIPES = {"seiche": "two-fish four-fish five-fish six-fish seven-fish", "sudoku": "easy hard expert"}
RECIPES |= dict.fromkeys(["bridges", "ships", "trail"], "easy expert")
RECIPES["stars"] = "easy expert two-hard"
ADDING = ("place", "link")


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        page = browser.new_page()
        address = "data:text/javascript," + quote((ROOT / "examples/hints.js").read_text())
        page.evaluate("async (address) => { window.hints = await import(address) }", address)
        yield page


class Table:
    """One record, with the module in the browser on one side and the Python game on the other."""

    def __init__(self, tab, record):
        self.record, self.game = record, load_game(record["game"])
        self.puzzle = parse(self.game.about.puzzle, record["puzzle"], "The puzzle")
        self.start, self.right = self.game.about.position(), moves_in(record["steps"])
        self._in_browser = tab.evaluate_handle("(record) => record", record)

    def hint(self, position):
        return self._in_browser.evaluate("(record, at) => hints.hint(record, at)", position.to_dict())

    def play(self, position, moves):
        return self.game.play(self.puzzle, position, moves)

    def mistakes(self, position):
        record = {
            "game": self.record["game"],
            "puzzle": self.record["puzzle"],
            "position": position.to_dict(),
        }
        return {tuple(cell) for cell in puzzlefarm.check(record).to_dict()["mistakes"]}


_PACKS = {}


def tables(cli, tab, game):
    if game not in _PACKS:
        _PACKS[game] = calendar_with_steps(cli, game, RECIPES[game])
    return [Table(tab, record) for record in _PACKS[game]["puzzles"]]


def move_of(move):
    return Move(move["kind"], tuple(move["cell"]), move["value"], tuple(move["to"]) if "to" in move else None)


def moves_in(steps):
    return [move_of(move) for step in steps for move in step["moves"]]


def wrong(move, random):
    """Return a move that contradicts a right one."""
    if move.kind == "place" and isinstance(move.value, int) and random.random() < 0.5:
        return replace(move, value=move.value % 4 + 1)
    if move.to is None:
        return replace(move, kind="rule-out" if move.kind == "place" else "place")
    if move.kind == "link":
        return replace(move, kind="limit", value=move.value - 1)
    return replace(move, kind="link", value=move.value + 1)


def is_plain_in_a_pond(pond, position, move):
    """Whether the marks alone leave this tile to its ring, to the last fish, or to as many fish as tiles."""
    fish, left = set(position.fish), pond["fish"] - len(position.fish)
    unmarked = (
        plain_seiche.on_rings(pond) - fish - {*position.empty, *(tuple(r[:2]) for r in pond["ripples"])}
    )
    waiting = [ring & unmarked for ring in plain_seiche.rings(pond) if not ring & fish]
    is_last = left == 1 and unmarked.intersection(*waiting) == {move.cell}
    return {move.cell} in waiting or is_last or len(unmarked) == left


def is_plain_in_a_grid(puzzle, position, move):
    """Whether the digit is a single among the candidates that the position leaves."""
    grid, side = "".join(position.grid), len(puzzle["grid"])
    marks = {place: set(digits) for place, digits in plain_sudoku.candidates(grid).items()}
    for one in position.ruled_out:
        marks.get(one.cell[0] * side + one.cell[1], set()).discard(str(one.digit))
    place, digit = move.cell[0] * side + move.cell[1], str(move.value)
    rooms = [plain_sudoku.places_for(marks, unit, digit) for unit in plain_sudoku.shape_of(len(grid)).units]
    return marks[place] == {digit} or {place} in rooms


IS_PLAIN = {"seiche": is_plain_in_a_pond, "sudoku": is_plain_in_a_grid}


@pytest.mark.parametrize("game", RECIPES)
def test_it_finds_the_mistakes_that_check_finds(cli, tab, game):
    random, counts = Random(1), set()
    for table in tables(cli, tab, game):
        for count in (0, 1, 1, 2, 3, 5):
            moves = random.sample(table.right, random.randrange(len(table.right)))
            moves += [
                wrong(move, random) for move in random.sample(table.right, min(count, len(table.right)))
            ]
            position = table.play(table.start, moves)
            hint, expected = table.hint(position), table.mistakes(position)
            found = {cell for move in map(move_of, hint["mistakes"]) for cell in (move.cell, move.to) if cell}
            # Of a wrong link in Trail's path, `check` names only the square that it leads to.
            assert found >= expected if game == "trail" and expected else found == expected
            assert not (found and (hint["steps"] or hint["solved"]))
            counts.add(len(hint["mistakes"]))
    assert counts >= {0, 1, 2}


@pytest.mark.parametrize("marking", [False, True])
@pytest.mark.parametrize("game", RECIPES)
def test_its_hints_finish_a_puzzle_that_is_played_in_any_order(cli, tab, game, marking):
    random = Random(2)
    for table in tables(cli, tab, game):
        position, own = table.start, [move for move in table.right if marking or move.kind in ADDING]
        while not (hint := table.hint(position))["solved"]:
            assert not table.game.is_solved(table.puzzle, position)
            told = moves_in(hint["earlier"] + hint["steps"])
            placed = [move for move in told if move.kind in ADDING]
            assert placed == [move for move in moves_in(hint["steps"][-1:]) if move.kind in ADDING] != []
            for move in told:
                assert table.play(position, [move]) != table.play(position, []), "The player knows that."
            marked = table.play(position, [move for move in told if move not in placed])
            if game in IS_PLAIN:
                assert all(IS_PLAIN[game](table.record["puzzle"], marked, move) for move in placed)
            position = table.play(marked if marking else position, placed + random.sample(own, 1))
        assert table.game.is_solved(table.puzzle, position)


@pytest.mark.parametrize("game", ["seiche", "sudoku"])
def test_a_player_who_follows_the_hints_gets_the_steps_of_the_pack(cli, tab, game):
    for table in tables(cli, tab, game):
        position = table.start
        for step in table.record["steps"]:
            hint = table.hint(position)
            assert (hint["steps"][0], hint["earlier"]) == (step, [])
            position = table.play(position, moves_in([step]))


def test_a_candidate_that_a_written_digit_strikes_is_not_hinted_at(cli, tab):
    left_out = 0
    for table in tables(cli, tab, "sudoku"):
        side = len(table.puzzle.grid)
        digits = [move for move in table.right if move.kind == "place"]
        for count in range(len(digits)):
            position = table.play(table.start, digits[:count])
            hint, candidates = table.hint(position), plain_sudoku.candidates("".join(position.grid))
            told = moves_in(hint["earlier"] + hint["steps"])
            marks = table.right[: table.right.index(digits[count]) + 1]
            open_ = [m for m in marks if str(m.value) in candidates.get(m.cell[0] * side + m.cell[1], "")]
            assert told == open_
            left_out += sum(move.kind == "rule-out" for move in marks) - len(told) + 1
    assert left_out


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"game": "lines", "steps": []}, "no offline hints for lines"),
        ({"game": "sudoku"}, "with --steps"),
        ({"game": "sudoku", "steps": [], "withdrawn": True}, "withdrawn"),
    ],
)
def test_a_record_that_it_cannot_serve_is_refused(tab, record, cause):
    with pytest.raises(Error, match=cause):
        tab.evaluate("(record) => hints.hint(record)", record)
