"""The `daily` command: gaps, extending a calendar, keeping it ahead, and its salt."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from puzzlefarm.seeds import seed_of_date
from tests.publishing.studio import quarantine
from tests.shell import ROOT

TRIO = ["plenty", "plenty+top=5000", "plenty+top=9000"]
FULL = f"daily sums {' '.join(TRIO)} --name trio"


def records(cli, name="trio"):
    return cli("export --collection", name).lines()


def recipes_by_date(cli, name="trio"):
    found = {}
    for record in records(cli, name):
        found.setdefault(record["date"], []).append(record["recipe"])
    return found


def findings(cli):
    return {one["kind"]: one for one in cli("status --json").json()["findings"]}


def in_days(days):
    return str(datetime.now(UTC).date() + timedelta(days))


def test_a_day_that_lacks_a_recipe_is_a_gap_that_the_named_command_completes(cli):
    cli(f"{FULL} --from 2100-01-01 --days 3")
    said = cli(f"daily sums {TRIO[1]} --name trio --from 2100-01-04 --days 2")
    assert "leaves a gap in 2 dates" in said.err
    assert "2 with a recipe missing" in said.out
    before = records(cli)

    finding = findings(cli)["dailies-incomplete"]
    assert "2100-01-04, 2100-01-05" in finding["cause"]
    assert "lacks one of its recipes" in cli("doctor", status=1).out
    for command in ("pack trio --out trio.json", "book trio --out trio.pdf"):
        assert finding["remedy"] in cli(command, status=1).err

    cli(shlex.join(shlex.split(finding["remedy"].split("`")[1])[1:]))
    assert list(recipes_by_date(cli).values()) == [TRIO] * 5
    assert all(record in records(cli) for record in before)
    assert findings(cli) == {}
    cli("pack trio --out trio.json")


def test_the_full_command_completes_days_and_a_gap_ends_the_days_left(cli):
    cli(f"{FULL} --from today --days 3")
    left = cli("daily sums plenty --name trio --days 40 --json").json()
    assert (left["days_left"], left["last"]) == (3, in_days(42))
    assert f"{in_days(3)} lacks a recipe" in findings(cli)["dailies-running-out"]["cause"]
    assert cli(f"{FULL} --from today --days 43 --json").json()["days_left"] == 43


def test_a_past_gap_does_not_stop_a_pack(cli):
    cli(f"{FULL} --from 2020-01-01 --days 1")
    cli("daily sums plenty --name trio --days 1")
    assert "lacks one of its recipes on 2020-01-02" in cli("pack trio --out trio.json").err


def test_a_calendar_may_gain_a_recipe_or_be_told_to_drop_one_from_some_date_on(cli):
    cli("daily sums plenty --name trio --from 2100-01-01 --days 1")
    cli(f"{FULL} --days 1")
    cli("daily --name trio --days 1")
    assert "gap" not in cli("daily sums plenty --name trio --days 1 --change-recipes").err
    cli("daily sums --name TRIO --days 1")
    assert list(recipes_by_date(cli).values()) == [["plenty"], TRIO, TRIO, ["plenty"], ["plenty"]]
    assert findings(cli) == {}


def test_extending_needs_no_settings_file_and_keeps_the_weekdays(cli):
    Path("puzzlefarm.toml").write_text("[recipes.sums.mine]\ntop = 700")
    cli("daily sums mon-fri=mine --name trio --from 2100-01-04 --days 5")
    Path("puzzlefarm.toml").unlink()
    cli("daily --name trio --days 4")
    assert list(recipes_by_date(cli).items())[4:] == [(f"2100-01-{day:02}", ["mine"]) for day in (8, 11, 12)]


def test_a_gap_that_an_earlier_release_left_is_found(cli):
    """That release stored only the last command's recipes, here one of two."""
    shutil.copy(ROOT / "tests/releases/bank-0003.sqlite", "puzzlefarm.db")
    with closing(sqlite3.connect("puzzlefarm.db")) as connection, connection:
        connection.execute(
            "UPDATE slots SET date = '2026-01-01', place = 2, recipe = 'six-fish' WHERE date = '2026-01-02'"
        )
    overviews = {one["name"]: one for one in cli("status --json").json()["collections"]}
    assert overviews["daily"]["incomplete"] == ["2026-01-03", "2026-01-04"]


def test_a_kept_calendar_starts_today_and_repeating_the_command_adds_nothing(cli):
    made = cli(f"{FULL} --keep-ahead 5 --json").json()
    assert (made["first"], made["last"], made["added"]) == (in_days(0), in_days(5), 18)
    assert (made["keep_ahead"], made["salted"]) == (5, True)
    assert cli(f"{FULL} --keep-ahead 5 --json").json()["added"] == 0
    assert findings(cli) == {}
    assert cli("daily --name trio --keep-ahead 7 --json").json()["last"] == in_days(7)
    assert cli("daily --name trio --keep-ahead 0 --json").json()["keep_ahead"] is None
    assert "dailies-running-low" in findings(cli)


def test_a_special_day_does_not_change_the_recipes_of_a_kept_calendar(cli):
    cli(f"{FULL} --keep-ahead 2")
    cli(f"daily sums few --name trio --from {in_days(4)} --days 1")
    cli("daily --name trio --keep-ahead 5")
    assert list(recipes_by_date(cli).values()) == [*[TRIO] * 4, ["few"], TRIO]


def test_each_salted_calendar_has_seeds_of_its_own_which_its_share_codes_rebuild(cli):
    seeds = []
    for bank in ("a", "b"):
        cli(f"{FULL} --keep-ahead 3 --db sqlite:///{bank}.db")
        made = cli(f"export --collection trio --db sqlite:///{bank}.db").lines()
        assert {record["skip"] for record in made} == {None}
        assert cli("show --json", made[-1]["share"]).json()["id"] == made[-1]["id"]
        seeds += [record["seed"] for record in made]
    seeds.sort()
    assert min(later - seed for seed, later in pairwise(seeds)) > 10**6
    assert seeds[-1] < 2**53


def test_the_salt_serves_repairs_and_extensions_too_and_is_never_shown(cli):
    said = [cli(f"{FULL} --keep-ahead 3")]
    quarantine("place = 1")
    said += [cli(line) for line in ("repair --json", "daily --name trio --days 2 --json", "status --json")]
    cli("pack trio --out trio.json")
    public = range(seed_of_date(date(1970, 1, 1)), seed_of_date(date(2200, 1, 1)))
    assert [record["seed"] in public for record in records(cli)] == [False] * 18
    with closing(sqlite3.connect("puzzlefarm.db")) as connection:
        (salt,) = connection.execute("SELECT salt FROM collections").fetchone()
    assert len(salt) == 64
    assert salt not in json.dumps([Path("trio.json").read_text(), *(one.out + one.err for one in said)])


def test_without_a_salt_a_kept_calendar_has_the_public_seeds(cli):
    cli("daily sums plenty --name open --keep-ahead 2 --no-salt")
    for record in records(cli, "open"):
        assert record["seed"] == seed_of_date(date.fromisoformat(record["date"]), record["skip"])
    cli("daily sums plenty --name old --from today --days 2")
    assert "made without a salt" in cli("daily --name old --keep-ahead 3").err
    cli(f"{FULL} --keep-ahead 1")
    assert "has a secret salt" in cli(f"{FULL} --keep-ahead 1 --no-salt", status=2).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sums plenty", "Say how many dates"),
        ("sums plenty --days 3", "needs its first date"),
        ("sums plenty --keep-ahead -1", "--keep-ahead is from 0"),
        ("sums plenty --keep-ahead 99999999999", "--keep-ahead is from 0"),
        ("sums plenty --keep-ahead 0", "there is none of that name"),
        ("sums plenty --keep-ahead 5 --from 1999-01-01", "grows by 1 to 3,660 days"),
        ("sums plenty --from today --days 3 --no-salt", "Leave out --no-salt"),
        ("--days 3 --where score>3", "Name the game and its recipes"),
        ("--days 3", "There is no bank"),
    ],
)
def test_options_that_cannot_work_are_refused_before_a_bank_is_made(cli, line, message):
    assert message in cli(f"daily --name trio {line}", status=2).err
    assert not Path("puzzlefarm.db").exists()
