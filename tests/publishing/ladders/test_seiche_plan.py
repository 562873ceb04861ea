"""Seiche's own plan teaches, and the ladders that were built from its first plan are left as they are."""

import json
from collections import Counter

import pytest

import puzzlefarm
from puzzlefarm_storage.schema import open_bank
from tests.publishing.studio import Studio, assert_climbs, chapter, quarantine

RULE_TAUGHT = {
    "teach-1": "last-fish",
    "teach-one-tile": "one-tile-left",
    "teach-inside": "empty-inside",
    "teach-full-ring": "ring-has-fish",
    "teach-what-if": "what-if",
    "teach-counting": "counting",
}
FIRST_PLAN = [
    chapter("First ripples", 3, "teach-1", "teach-2", "teach-3", in_order=True),
    chapter("The shallows", 9, "two-fish"),
    chapter("The reeds", 14, "three-fish"),
    chapter("The mill pond", 18, "four-fish"),
    chapter("Open water", 14, "five-fish"),
    chapter("Stepping stones", 14, "five-fish+shape=stones", "five-fish+shape=bay"),
    chapter("The islands", 24, "six-fish-stones", "six-fish-bay", "six-fish-island"),
    chapter("The deep pools", 24, "six-fish-ell", "six-fish-pools", "six-fish-stones"),
]


@pytest.fixture
def seiche(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_bank("sqlite:///puzzlefarm.db", create=True) as bank:
        yield Studio(bank, "seiche")


def assert_teaches(levels):
    assert_climbs(levels)
    taught = set()
    for level in levels:
        used = {step["rule"] for step in puzzlefarm.solve(level).steps}
        if "lesson" in level:
            assert used - taught == {RULE_TAUGHT[level["recipe"]]}, level["level"]
            assert level["grade"]["rings"] <= 4
        else:
            assert used <= taught, level["level"]
        taught |= used
    assert taught == set(RULE_TAUGHT.values())


@pytest.mark.slow
def test_no_rule_is_needed_before_its_lesson_and_most_later_levels_need_one_what_if(seiche):
    levels = seiche.ladder()
    assert_teaches(levels)
    rounds = Counter(level["grade"]["what_ifs"] for level in levels[60:])
    assert set(rounds) == {1, 2, 3}
    assert rounds[1] >= 0.8 * rounds.total()

    quarantine("place <= 12")
    seiche.repair()
    assert_teaches(seiche.records())


@pytest.mark.slow
def test_a_ladder_of_the_first_plan_keeps_its_levels_when_it_is_run_again_extended_or_repaired(seiche):
    levels = seiche.ladder(*FIRST_PLAN)
    assert seiche.ladder() == levels
    longer = seiche.ladder(*FIRST_PLAN, chapter("Wide water", 2, "seven-fish"))
    assert (len(longer), longer[:120]) == (122, levels)

    quarantine("place = 2")
    seiche.repair()
    repaired = seiche.records()
    assert repaired[1]["recipe"] == "teach-2"
    assert [repaired[0], *repaired[2:]] == [longer[0], *longer[2:]]


@pytest.mark.slow
def test_an_adopted_ladder_of_the_first_plan_keeps_its_levels_and_its_recipes(seiche, cli):
    shipped = seiche.ladder(*FIRST_PLAN)
    assert shipped[109]["grade"]["what_ifs"] > 1, "today's plan has no such pond there"
    cli("drop main")
    cli("import - --collection shipped", stdin="\n".join(map(json.dumps, shipped)))
    levels = seiche.ladder(name="shipped")
    assert [level["id"] for level in levels] == [level["id"] for level in shipped]

    quarantine("place = 110")
    seiche.repair()
    repaired = seiche.records("shipped")
    assert_climbs(repaired)
    assert [old["level"] for old, new in zip(levels, repaired, strict=True) if old != new] == [110]
