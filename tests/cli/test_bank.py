import csv
import io
import json

import pytest

import puzzlefarm


@pytest.fixture
def run(cli, db, monkeypatch):
    monkeypatch.setenv("PUZZLEFARM_DB", db)
    return cli


def pond(seed, recipe="six-fish"):
    return puzzlefarm.generate("seiche", recipe, seed).to_dict()


def lines(*records):
    return "\n".join(record if isinstance(record, str) else json.dumps(record) for record in records)


def mirrored(record):
    ripples = [[row, 6 - column, radius] for row, column, radius in record["puzzle"]["ripples"]]
    return {"game": "seiche", "puzzle": record["puzzle"] | {"ripples": ripples}}


def test_import_checks_deduplicates_and_banks_in_file_order(run):
    other_game = puzzlefarm.generate("sums", "plenty", 0).to_dict()
    wrong = pond(2) | {"solution": pond(3)["solution"]}
    file = lines(pond(1), mirrored(pond(1)), "nonsense", other_game, wrong, pond(0, "teach-1"))
    result = run("import - --json", stdin=file)
    outcomes = {"accepted": 3, "duplicate": 1, "unreadable": 1, "wrong-solution": 1}
    assert result.json() == {"read": 6, "outcomes": outcomes}
    assert "Line 3: unreadable" in result.err
    assert run("export").lines() == [pond(1), other_game, pond(0, "teach-1")]
    assert run("export Seiche TEACH-1").lines() == [pond(0, "teach-1")]
    assert run("import - --json", stdin=file).json()["outcomes"]["duplicate"] == 4


def test_an_imported_puzzle_keeps_only_a_recipe_that_it_meets(run):
    bare, false_claim = mirrored(pond(1)), pond(0, "two-fish") | {"recipe": "six-fish", "share": None}
    varied = run("generate seiche four-fish --seed 3 --set width=8").json()
    run("import -", stdin=lines(bare, false_claim, pond(5) | {"share": "x"}, varied))
    origins = [(record["recipe"], record["seed"], record["share"]) for record in run("export").lines()]
    assert origins == [
        ("imported", None, None),
        ("imported", None, None),
        ("six-fish", 5, None),
        ("four-fish+width=8", 3, varied["share"]),
    ]


def test_show_fetches_a_banked_id(run):
    run("import -", stdin=lines(pond(1)))
    assert run("show", pond(1)["id"].upper()).json() == pond(1)
    run("show", pond(2)["id"], status=1)


def test_csv_holds_the_whole_record(run):
    run("import -", stdin=lines(pond(1)))
    (row,) = csv.DictReader(io.StringIO(run("export --format csv").out))
    assert (row["id"], json.loads(row["puzzle"])) == (pond(1)["id"], pond(1)["puzzle"])
    assert int(row["score"]) == pond(1)["grade"]["score"]


def test_export_tells_a_mistyped_name_from_an_empty_recipe(run):
    run("import -", stdin=lines(pond(1)))
    assert run("export seiche two-fish --json").json() == []
    assert run("export --state quarantined").out == ""
    assert "Did you mean 'six-fish'" in run("export seiche sixfish", status=2).err
    assert "Did you mean 'live'" in run("export --state liv", status=2).err


def test_the_banks_rules_hold_and_a_file_that_sets_others_is_refused(run, tmp_path):
    eight_rings = next(record for record in map(pond, range(50)) if len(record["puzzle"]["ripples"]) == 8)
    settings = tmp_path / "puzzlefarm.toml"
    settings.write_text("[rules.seiche]\nmax_rings = 7")
    run("import -", stdin=lines(pond(0, "one-fish")))
    settings.unlink()
    assert run("import - --json", stdin=lines(eight_rings)).json()["outcomes"] == {"too-many-rings": 1}
    settings.write_text("[rules.seiche]\nmax_rings = 8")
    assert "puzzlefarm reverify" in run("import -", stdin=lines(eight_rings), status=2).err
    assert "puzzlefarm reverify" in run("run seiche six-fish --count 1", status=2).err
    assert len(run("export").lines()) == 1
