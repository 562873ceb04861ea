"""Features and filters in the commands that need no bank."""

from collections import Counter
from pathlib import Path

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.engine import searching
from puzzlefarm.features import Feature
from puzzlefarm_cli.output.features import histograms

GENERATE = "generate seiche six-fish"
NEVER = "--where what_ifs>=12"


def test_games_lists_the_features_that_check_measures(cli):
    features = cli("games seiche --features --json").json()["features"]
    assert all(set(one) == {"name", "meaning"} and one["meaning"] for one in features)
    record = cli(f"{GENERATE} --seed 1")
    verdict = cli("check - --features", stdin=record.out).json()
    assert set(verdict["features"]) == {one["name"] for one in features}
    assert record.json()["grade"].items() <= verdict["features"].items()
    assert "features" not in cli("check -", stdin=record.out).json()
    assert "\nwhat_ifs  " in cli("games seiche --features").out
    assert "Name one" in cli("games --features", status=2).err


def test_a_features_words_are_listed_once(cli):
    listing = cli("games sudoku --features").out
    assert "easy < medium < hard < expert" in listing
    assert listing.count("quarter-turn") == 1


def test_only_a_sound_puzzle_has_features(cli, monkeypatch):
    record = cli(f"{GENERATE} --seed 1").out
    wrong = record.replace('"score":', '"score":1')
    verdicts = cli("check - --features", stdin=f"{wrong}nonsense\n{record}", status=2).lines()
    assert ["features" in one for one in verdicts] == [False, False, True]
    monkeypatch.setattr(type(load_game("seiche")), "solve_features", lambda *_: 1 / 0)
    assert cli("check - --features", stdin=record, status=1).json()["problems"] == ["check-error"]


def test_games_shows_the_filter_of_a_recipe(cli):
    Path("puzzlefarm.toml").write_text('[recipes.seiche.deep]\nextends="six-fish"\nwhere=["what_ifs >= 3"]')
    listing = cli("games seiche --json").json()
    assert list(listing) == ["seiche"]
    assert listing["seiche"]["filters"]["deep"] == ["what_ifs>=3"]
    assert "Filter of deep: what_ifs>=3" in cli("games seiche").out


def test_generate_prints_the_seeds_that_match_and_nothing_of_the_others(cli):
    plain = cli(f"{GENERATE} --seeds 0:30").lines()
    wanted = [one | {"recipe": "six-fish@what_ifs.ge.3"} for one in plain if one["grade"]["what_ifs"] >= 3]
    result = cli(f"{GENERATE} --seeds 0:30 --where what_ifs>=3")
    assert 0 < len(wanted) < 30
    assert (result.lines(), result.err) == (wanted, "")
    most = max(one["grade"]["what_ifs"] for one in plain)
    assert f"nearest miss had what_ifs={most}." in cli(f"{GENERATE} --seeds 0:30 {NEVER}", status=1).err
    first = plain[0]["grade"]["what_ifs"]
    assert f"its what_ifs is {first}." in cli(f"{GENERATE} --seed 0 {NEVER}", status=1).err


def test_generate_searches_on_from_a_fresh_code_within_limits(cli, monkeypatch):
    monkeypatch.setattr("puzzlefarm.seeds.fresh_seed", lambda: 0)
    first = cli(f"{GENERATE} --seeds 0:300 --where what_ifs>=4").lines()[0]
    assert cli(f"{GENERATE} --where what_ifs>=4 --json").json() == first
    monkeypatch.setattr(searching, "MOST_SEEDS", 40)
    assert "None of 40 seeds matches" in cli(f"{GENERATE} {NEVER}", status=1).err
    monkeypatch.setattr(searching, "MOST_SECONDS", -1)
    assert "`puzzlefarm run`" in cli(f"{GENERATE} {NEVER}", status=1).err


@pytest.mark.slow
def test_tune_counts_the_features_of_the_puzzles_that_it_made(shell):
    line = "tune seiche six-fish --tries 200 --workers 2 --features"
    (variant,) = shell.run(f"{line} --json").json()["variants"]
    records = shell.run(f"{GENERATE} --seeds 0:{variant['made']}").lines()
    counts = Counter(one["grade"]["what_ifs"] for one in records)
    assert variant["features"]["what_ifs"] == [{"value": one, "count": counts[one]} for one in sorted(counts)]
    deep = sum(count for value, count in counts.items() if value >= 3)
    assert f"{deep} of {len(records)} puzzles matched" in shell.run(f"{line} --where what_ifs>=3").out
    none = f"0 of {len(records)} puzzles matched. The nearest miss had what_ifs={max(counts)}."
    assert none in shell.run(f"{line} {NEVER}").out


@pytest.mark.parametrize(
    ("words", "values"),
    [(None, range(500)), (None, [one / 7 for one in range(500)]), ((), [f"w{one}" for one in range(500)])],
)
def test_a_histogram_is_short_and_keeps_its_rarest_end_visible(words, values):
    spread = [{"value": value, "count": 1 if value == values[-1] else 1000} for value in values]
    _, *rows = histograms({"size": Feature("size", "", words=words)}, {"size": spread}).splitlines()
    assert len(rows) <= 16
    assert rows[-1].split()[1:] == ["▏", "1", "1", "in", "500,000"]
    counts = (row.replace("▏", "█").rpartition("█")[2].split()[0] for row in rows)
    assert sum(int(count.replace(",", "")) for count in counts) == 499_001
