"""A studio's whole way, with the real games."""

import json
from fractions import Fraction
from itertools import combinations, product

import pytest

from tests.publishing.studio import assert_climbs
from tests.puzzlefarm.games.seiche import plain
from tests.shell import GAMES

DAILIES = "daily seiche five-fish --name dailies --from 2127-01-01 --days 365"


@pytest.mark.parametrize("game", [game for game in GAMES if game != "seiche"])
def test_every_game_has_a_ladder_that_climbs_without_bunching(cli, game):
    cli(f"ladder {game} --name main")
    exported = cli("export --collection main")
    scores = [level["grade"]["score"] for level in exported.lines()]
    assert_climbs(exported.lines())
    assert max(map(scores.count, scores)) <= len(scores) / 8
    assert cli("import - --json", stdin=exported.out).json()["outcomes"] == {"accepted": len(scores)}


def test_ladder_rule_change_report_repair_pack(shell, cli):
    def records(name):
        return cli(f"export --collection {name}").lines()

    shell.run("run seiche one-fish --count 100", status=1, PUZZLEFARM_DRY_WINDOW="1000")
    shell.run("run seiche six-fish --count 1000")
    cli("ladder seiche --name main")
    cli(DAILIES)
    levels, days = records("main"), records("dailies")
    assert_climbs(levels)
    assert [level["recipe"] for level in levels[:3]] == ["teach-1", "teach-one-tile", "teach-inside"]
    assert all(level["lesson"] for level in levels[:3])
    assert (len(levels) >= 100, len(days), levels[-1]["puzzle"]["fish"]) == (True, 365, 6)
    assert all("#" in "".join(level["puzzle"]["water"]) for level in levels[-40:])
    assert alike_pairs(combinations(images_of(levels + days), 2)) == []
    for recipe, some in (("one-fish", levels[:1]), ("six-fish", levels[-40:])):
        stock = images_of(cli(f"export seiche {recipe}").lines())
        assert alike_pairs(product(images_of(some), stock)), "unused stock blocks no level"
    cli("pack main --out first.json")

    (shell.folder / "puzzlefarm.toml").write_text("[rules.seiche]\nmax_rings = 7\n")
    report = shell.run("reverify --json", status=1).json()
    named = [use for one in report["puzzles"] if "collection" in one for use in one["used_in"]]
    crowded = [one for one in levels + days if len(one["puzzle"]["ripples"]) > 7]
    assert sorted(str(use.get("level", use.get("date"))) for use in named) == sorted(
        str(one.get("level", one.get("date"))) for one in crowded
    )
    cli("pack main --out second.json", status=1)

    cli("repair")
    after = records("main") + records("dailies")
    assert [old for old, new in zip(levels + days, after, strict=True) if old != new] == crowded != []
    assert_climbs(after[: len(levels)])
    assert alike_pairs(combinations(images_of(after), 2)) == []
    cli("pack main --out second.json")
    pack = json.loads((shell.folder / "second.json").read_text())
    assert (pack["version"], pack["rules"]["max_rings"], pack["puzzles"]) == (2, 7, after[: len(levels)])
    cli("check second.json")


def images_of(records):
    return [plain.images(one["puzzle"], one["solution"]["fish"]) for one in records]


def alike_pairs(pairs):
    half = Fraction(1, 2)
    return [pair for pair in pairs if plain.are_duplicates(*pair) or plain.are_alike(*pair, half)]
