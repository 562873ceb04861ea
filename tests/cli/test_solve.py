"""Steps and references in the commands."""

import json
from xml.etree import ElementTree

import pytest

import puzzlefarm
from puzzlefarm.catalog import built_in_recipes, load_game
from tests.shell import GAMES


def sample(game):
    return puzzlefarm.generate(
        game, list(built_in_recipes(load_game(game)))[-1 if game != "seiche" else 0], 1
    )


def worded(blank, messages):
    """Word a step as docs/steps.md tells an app to."""
    if isinstance(blank, dict):
        values = {name: worded(one, messages) for name, one in blank["values"].items()}
        return messages[blank["message"]].format(**values)
    if not isinstance(blank, list):
        assert isinstance(blank, int)
        return str(blank)
    *others, last = (worded(one, messages) for one in blank)
    while len(others) > 1:
        others[:2] = [messages["list-comma"].format(before=others[0], next=others[1])]
    return messages["list-and"].format(before=others[0], last=last) if others else last


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_share_code_is_solved_as_python_solves_it_in_words_that_an_app_can_rebuild(cli, game):
    record = sample(game)
    solved = cli(f"solve {record.share}").json()
    assert solved == puzzlefarm.solve(record).to_dict()
    assert (list(solved), solved["id"], solved["solved"]) == (
        ["id", "game", "solved", "steps"],
        record.id,
        True,
    )
    messages = cli(f"games {game} --messages --json").json()["messages"]
    for step in solved["steps"]:
        assert {"rule", "text", "message", "values", "cells", "moves", "position"} <= step.keys()
        for one in [step, *step.get("chain", ())]:
            text = worded(one, messages)
            assert one["text"] == text[0].upper() + text[1:]
    assert puzzlefarm.hint(record, solved["steps"][-1]["position"]).rule == "solved"


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_step_is_drawn_with_its_move(cli, game):
    record = sample(game)
    steps = puzzlefarm.solve(record).steps
    head, *drawings = cli(f"solve {record.share} --format text").out.split("\nStep ")
    assert head.startswith(f"{game} · {record.id} · {record.share}\n")
    assert len(drawings) == len(steps)
    assert all("[" in drawing.partition("└")[0] for drawing in drawings)
    sheet = ElementTree.fromstring(cli(f"solve {record.share} --format svg").out)
    assert sum(text.startswith("Step ") for text in sheet.itertext()) == len(steps)


def test_it_goes_on_from_a_position_but_not_from_a_mistake(cli):
    record = puzzlefarm.generate("sudoku", "easy", 1).to_dict()
    steps = puzzlefarm.solve(record).steps
    assert (
        cli("solve -", stdin=json.dumps(record | {"position": steps[4]["position"]})).json()["steps"]
        == steps[5:]
    )
    wrong = json.dumps(record | {"position": {"grid": ["25....", "6.....", *["......"] * 4]}})
    assert "has a mistake" in cli("solve -", stdin=wrong, status=1).err
    verdict = cli("check -", stdin=wrong).json()
    assert (verdict["ok"], verdict["mistakes"]) == (True, [[0, 0], [1, 0]])
    assert [mark["rule"] for mark in verdict["marks"]] == ["mistake"] * 2
    assert "The position has 2 mistakes." in puzzlefarm.check(json.loads(wrong)).in_words()


def test_a_plug_in_with_only_hints_gives_its_hint(cli):
    solved = cli(f"solve {puzzlefarm.generate('sums', 'plenty', 1).share}", status=1).json()
    assert (solved["solved"], [step["text"] for step in solved["steps"]]) == (
        False,
        ["Start with the first two."],
    )


def test_ids_and_share_codes_are_taken_alike_and_drawings_show_both(cli, farm):
    farm.run("seiche", "five-fish", count=2)
    record, db = farm.export()[1], f"--db {farm.bank.engine.url.render_as_string(hide_password=False)}"
    db = db.replace("+psycopg", "")
    for command in ("solve", "hint", "show --history", "veto --json"):
        assert cli(f"{command} {record['share']} {db}").out == cli(f"{command} {record['id']} {db}").out != ""
    assert farm.sql("SELECT id FROM vetoes") == [(record["id"],)]
    for form in ("text", "svg"):
        drawing = cli(f"show {record['share']} --format {form}").out
        assert record["id"] in drawing
        assert record["share"] in drawing
    assert "No puzzle in" in cli(f"solve {'0' * 20} {db}", status=1).err


def test_a_file_that_is_named_like_an_id_is_read(cli, tmp_path, monkeypatch):
    record = puzzlefarm.generate("lines", "easy", 1)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ("a" * 20)).write_text(json.dumps(record.to_dict()))
    assert cli(f"solve {'a' * 20}").json()["id"] == record.id
