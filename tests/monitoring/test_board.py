"""Playing a puzzle and stepping through it, in a real Chromium against a real monitor."""

import json
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

import puzzlefarm
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.players import winning_taps
from tests.shell import GAMES, Shell

READ_TOKEN = "a-readers-token-45678"
RECIPES = dict.fromkeys(GAMES, "easy") | {"seiche": "teach-what-if", "sums": "plenty"}


class Site:
    """A monitor of a bank that has one puzzle of each game, and four more sums to spoil."""

    def __init__(self, shell, bank):
        self.farm = HandFarm(bank, range_seeds=4)
        for game, recipe in RECIPES.items():
            self.farm.run(game, recipe, count=5 if game == "sums" else 1)
        self.records = {one["game"]: one for one in self.farm.export()}
        self.spare_ids = [one["id"] for one in self.farm.export() if one["game"] == "sums"][:-1]
        shell.env["PUZZLEFARM_READ_TOKEN"] = READ_TOKEN
        self.url = f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/puzzles/"

    def ask(self, game, view, question, token=READ_TOKEN):
        opener = build_opener(ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {token}")]
        form = urlencode({"question": question if isinstance(question, str) else json.dumps(question)})
        try:
            with opener.open(f"{self.url}{self.records[game]['id']}/{view}", form.encode(), 120) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Shell(folder) as shell, open_bank(folder / "puzzlefarm.db", create=True) as bank:
        yield Site(shell, bank)


class Board:
    """A puzzle's page, with a mouse, a finger and a keyboard. None of them waits for a reply."""

    def __init__(self, page, site, id_):
        self.page, self.cursor, self.words = page, (0, 0), page.locator("#words")
        page.goto(site.url + id_)
        if page.locator("[name=token]").count():
            page.fill("[name=token]", READ_TOKEN)
            with page.expect_navigation():
                page.keyboard.press("Enter")
            page.faults.clear()
        self.settle()
        self.measure()

    def settle(self):
        self.page.wait_for_selector("#board[aria-busy=false]")

    def measure(self):
        """Find the cells from the frame that is drawn round them, and not from what the script is told."""
        self.page.locator("#surface").scroll_into_view_if_needed()
        self.frame = self.page.evaluate("""() => {
            const svg = document.querySelector("#surface svg svg");
            const { a, e, f } = svg?.parentNode.getScreenCTM() ?? {};
            return { left: e, top: f, cell: 40 * a };
        }""")

    def press(self, name):
        self.page.locator("#board").get_by_role("button", name=name, exact=True).click()
        self.settle()

    def drawing(self):
        self.settle()
        return self.page.inner_html("#surface svg >> nth=0")

    def outlines(self, tone):
        return self.page.locator(f"#surface rect[rx='6'][stroke='var(--tone-{tone})']").count()

    def points(self, tap):
        towards = [0.3 * (side - at) for side, at in zip(tap.side or tap.cell, tap.cell, strict=True)]
        left, top, size = self.frame.values()
        return [
            {"x": left + (column + 0.5 + towards[1]) * size, "y": top + (row + 0.5 + towards[0]) * size}
            for row, column in tap.cells
        ]

    def play(self, taps, device):
        if device == "touch":
            self.touch(taps)
        else:
            for tap in taps:
                getattr(self, device)(tap)

    def mouse(self, tap, button="left"):
        first, *rest = self.points(tap)
        self.page.mouse.move(**first)
        self.page.mouse.down(button=button)
        for point in rest:
            self.page.mouse.move(**point)
        self.page.mouse.up(button=button)

    def touch(self, taps):
        """Keep the finger down for as long as the drags follow on from each other."""
        session = self.page.context.new_cdp_session(self.page)
        for before, tap, later in zip([None, *taps], taps, [*taps[1:], None], strict=False):
            first, *rest = self.points(tap)
            events = [] if before and tap.dragged_from == before.cell else [("touchStart", [first])]
            events += [("touchMove", [point]) for point in rest]
            events += [] if later and later.dragged_from == tap.cell else [("touchEnd", [])]
            for kind, points in events:
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.detach()

    def keyboard(self, tap):
        self.page.focus("#surface")
        for cell, shift in zip(tap.cells, ("", "Shift+"), strict=False):
            down, right = cell[0] - self.cursor[0], cell[1] - self.cursor[1]
            for way in ["Down"] * down + ["Up"] * -down + ["Right"] * right + ["Left"] * -right:
                self.page.keyboard.press(f"{shift}Arrow{way}")
            self.cursor = cell
        if not tap.dragged_from:
            self.page.keyboard.press(tap.tool if tap.tool.isdigit() else {"Star": "Enter"}.get(tap.tool, " "))


@pytest.mark.parametrize(
    ("game", "device"),
    [
        ("bridges", "mouse"),
        ("lines", "mouse"),
        ("seiche", "keyboard"),
        ("ships", "touch"),
        ("slidesmith", "touch"),
        ("stars", "keyboard"),
        ("sudoku", "keyboard"),
        ("trail", "touch"),
    ],
)
def test_each_game_is_played_to_its_end(page, site, game, device):
    if device == "touch":
        page.set_viewport_size({"width": 360, "height": 740})
    record = site.records[game]
    board, (*taps, last) = Board(page, site, record["id"]), winning_taps(record)

    board.play(taps, device)
    board.settle()
    assert board.words.inner_text() == ""
    board.play([last], device)
    expect(page.locator("[aria-live] #words")).to_have_text("Solved!")
    assert page.locator("#cursor").count() == (device == "keyboard")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_taps_and_undos_keep_their_order_while_a_reply_is_late(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    board, taps = Board(page, site, site.records["lines"]["id"]), winning_taps(site.records["lines"])
    held = []
    page.route("**/play", lambda route, _: held.append(route), times=1)
    for tap in taps[:3]:
        board.mouse(tap)
    page.keyboard.press("u")
    page.keyboard.press("Control+z")
    for tap in taps[1:]:
        board.mouse(tap)
    expect(page.locator("#working")).to_contain_text("Working")
    before = board.frame
    board.measure()
    assert board.frame == before
    expect(page.locator("#tally")).to_have_text(f"Lines gone: 0 of {len(taps)}")
    held[0].continue_()
    expect(board.words).to_have_text("Solved!")
    board.press("Restart")
    expect(page.locator("#tally")).to_have_text(f"Lines gone: 0 of {len(taps)}")
    board.press("Undo")
    expect(board.words).to_have_text("Solved!")


def test_a_hint_draws_a_mistake_or_the_next_move_and_leaves_it_to_the_player(page, site):
    record = site.records["sudoku"]
    board, tap = Board(page, site, record["id"]), winning_taps(record)[0]
    board.mouse(tap)
    start, wrong = board.drawing(), str(int(tap.tool) % 9 + 1)
    board.press(wrong)
    board.press("Hint")
    expect(board.words).to_contain_text(
        f"The {wrong} at row {tap.cell[0] + 1} column {tap.cell[1] + 1} is wrong"
    )
    assert (board.outlines("red"), board.outlines("green")) == (1, 0)
    board.press("Erase")
    assert board.drawing() == start
    board.press("Hint")
    expect(board.words).to_have_text(puzzlefarm.solve(record).steps[0]["text"])
    assert (board.outlines("red"), board.outlines("green")) == (0, 1)
    assert board.drawing().count("</text>") == start.count("</text>")


def test_a_right_click_uses_the_last_tool_and_one_undo_takes_back_a_drag(page, site):
    board = Board(page, site, site.records["stars"]["id"])
    tap, start = winning_taps(site.records["stars"])[0], board.drawing()
    board.mouse(tap, "right")
    assert board.drawing().count("×") == 1
    board.mouse(type(tap)((tap.cell[0], 4), dragged_from=(tap.cell[0], 0)))
    assert board.drawing().count("×") >= 5
    board.press("Undo")
    assert board.drawing().count("×") == 1
    board.press("Undo")
    assert board.drawing() == start


def test_the_steps_follow_each_link_of_a_what_if_forwards_and_back(page, site):
    record = site.records["seiche"]
    board, steps = Board(page, site, record["id"]), puzzlefarm.solve(record).steps
    frames = [one for step in steps for one in (*step.get("chain", ()), step)]
    contradictions = [step["chain"][-1] for step in steps if "chain" in step]
    fish = page.locator("#surface polygon[fill='var(--tone-ink)']")
    assert contradictions
    assert fish.count() == 0
    board.press("Steps")
    drawings = []
    for frame in frames:
        page.keyboard.press("ArrowRight")
        drawings.append(board.drawing())
        assert board.words.inner_text() == frame["text"]
        assert board.outlines("green") == len(frame["moves"])
        assert bool(board.outlines("red")) == (frame in contradictions)
    board.press("Back")
    assert board.drawing() == drawings[-2]
    page.fill("#slider", str(frames.index(contradictions[0]) + 1))
    board.settle()
    page.locator("#chain button").first.click()
    expect(board.words).to_contain_text("Suppose")
    board.press("Solution")
    assert fish.count() == record["puzzle"]["fish"]
    board.press("Play")
    assert fish.count() == 0


def test_a_plug_in_without_taps_is_stepped_through(page, site):
    board = Board(page, site, site.records["sums"]["id"])
    expect(board.words).to_contain_text("does not say what a tap does")
    expect(page.locator("#surface")).not_to_contain_text("=")
    board.press("Steps")
    board.press("Forward")
    expect(board.words).to_have_text("Start with the first two.")
    assert board.outlines("orange") == 2
    board.press("Solution")
    expect(page.locator("#surface")).to_contain_text(f"= {site.records['sums']['solution']['total']}")


@pytest.mark.parametrize(
    ("spare", "game", "puzzle", "words", "is_drawn"),
    [
        (0, "sudoku", {"grid": ["1...", "....", "....", "...."]}, "many-solutions", True),
        (1, "sudoku", {"grid": ["11..", "....", "....", "...."]}, "has no hint", True),
        (2, "sudoku", {"grid": 7}, "This puzzle is damaged", False),
        (3, "gone", {}, "Its game cannot be loaded", False),
    ],
)
def test_a_puzzle_that_cannot_be_played_says_why(page, site, spare, game, puzzle, words, is_drawn):
    values = {"id": site.spare_ids[spare], "game": game, "puzzle": json.dumps(puzzle)}
    site.farm.sql("UPDATE puzzles SET game = :game, puzzle = :puzzle WHERE id = :id", **values)
    board = Board(page, site, values["id"])
    for view, failure in ("Play", "It cannot be played"), ("Steps", "It has no steps"):
        board.press(view)
        assert failure in board.words.inner_text()
        assert words in board.words.inner_text()
        assert page.locator("#surface > svg").count() == is_drawn


FAR = [10**30, -1]
MISFITS = {
    "bridges": {"bridges": [[FAR, [0, 0], 1]]},
    "lines": {"order": [10**30]},
    "seiche": {"fish": [FAR]},
    "ships": {"grid": ["#" * 16] * 16},
    "slidesmith": {"taps": [[FAR]]},
    "stars": {"empty": [FAR]},
    "sudoku": {"grid": ["1234"] * 4},
    "trail": {"path": [FAR]},
}


@pytest.mark.parametrize("game", GAMES)
def test_a_position_that_does_not_fit_is_refused(site, game):
    for view in "play", "hint":
        assert site.ask(game, view, {"position": MISFITS[game]})[0] == 400


def test_a_bad_question_is_refused(site):
    tap = {"cell": [0, 0], "tool": "Path"}
    for question in (
        "{",
        "[" * 20_000,
        '{"position": {"\\ud800": 1}}',
        {"position": []},
        {"taps": [tap] * 51},
        {"taps": [tap | {"cell": [0, -1]}]},
        {"taps": [tap | {"tool": "Star"}]},
        {"taps": [tap | {"dragged_from": [2, 2]}]},
        {"taps": [tap | {"dragged_from": [-1, 0]}]},
    ):
        assert site.ask("trail", "play", question)[0] == 400, question
    assert [site.ask("trail", "steps", {"frame": frame})[0] for frame in (-1, 0, 9999)] == [400, 200, 400]
    assert site.ask("trail", "other", {})[0] == 404
    assert site.ask("trail", "solution", {}, token="not-the-token")[0] == 401
