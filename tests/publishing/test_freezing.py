"""Frozen levels and dates, through rule changes, vetoes, repairs and top-ups."""

import json

import pytest

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.reading import read_entries
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_publishing.adopt import adopt
from puzzlefarm_publishing.freezing import freeze_collection
from puzzlefarm_publishing.packs import write_pack
from puzzlefarm_publishing.repair.by_hand import replace_puzzle
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from puzzlefarm_publishing.shipped import read_shipped
from puzzlefarm_publishing.top_up.run import due_work, top_up
from puzzlefarm_storage.queries.collection_changes import drop_collection
from puzzlefarm_storage.queries.collections import read_collection
from puzzlefarm_storage.queries.references import stored_record
from tests.publishing.studio import Studio, assert_climbs, chapter, scores


@pytest.fixture(autouse=True)
def _standing(farm):
    farm.add_worker("first")


def freeze(studio, through, name="main", **options):
    return freeze_collection(studio.bank, studio.settings, name, through, **options)


def pack(studio, file, name="main"):
    write_pack(studio.bank, studio.settings, name, file)
    return json.loads(file.read_text())


def findings(studio):
    return {
        one.kind: one
        for one in read_health(studio.bank, studio.settings).findings
        if one.part == "collections"
    }


def test_a_rule_change_leaves_frozen_levels_which_then_carry_their_own_rules(studio, farm, tmp_path):
    before = studio.ladder(chapter("a", 20))
    freeze(studio, "10")
    assert not any("rules" in one for one in pack(studio, tmp_path / "1.json")["puzzles"])
    farm.reverify(max_total=1_200_000)
    assert any(one["solution"]["total"] > 1_200_000 for one in before[:10])
    assert min(one.old.place for one in studio.repair().replaced) > 10
    assert studio.records()[:10] == before[:10]
    assert_climbs(studio.records())

    packed = pack(studio, tmp_path / "2.json")
    assert packed["rules"]["max_total"] == 1_200_000
    own = [one.get("rules", {}).get("max_total") for one in packed["puzzles"]]
    assert own == [3_000_000] * 10 + [None] * 10

    drop_collection(studio.bank, read_collection(studio.bank, "main").row)
    adopt(
        studio.bank, studio.settings, "main", read_shipped(read_entries(str(tmp_path / "2.json"), None), None)
    )
    assert pack(studio, tmp_path / "3.json") == packed


def test_each_freeze_keeps_the_rules_of_its_own_moment_until_it_is_lifted(studio, farm, tmp_path):
    studio.ladder(chapter("a", 12))
    for through, max_total in (("4", 1_400_000), ("8", 900_000)):
        freeze(studio, through)
        farm.reverify(max_total=max_total)
        studio.repair()
    own = [one.get("rules", {}).get("max_total") for one in pack(studio, tmp_path / "1.json")["puzzles"]]
    assert own == [3_000_000] * 4 + [1_400_000] * 4 + [None] * 4

    assert "reverify sums" in freeze(studio, None, undo=True).warnings[0]
    with pytest.raises(AnswerIsNo, match="is now broken"):
        pack(studio, tmp_path / "2.json")
    farm.reverify(max_total=900_000)
    assert not studio.repair().failures
    assert max(one["solution"]["total"] for one in studio.records()) <= 900_000


def test_the_climb_starts_afresh_only_where_it_cannot_be_kept(studio, farm):
    before = studio.ladder(chapter("a", 10))
    freeze(studio, "5")
    # Now no score reaches that of level 5.
    farm.reverify(score_base=scores(before)[4] - 5)
    assert scores(studio.records())[:5] == scores(before)[:5]
    assert not studio.repair().failures
    after = studio.ladder(chapter("a", 10), chapter("b", 2))
    assert after[:5] == before[:5]
    assert scores(after)[5:] == sorted(scores(after)[5:])
    assert findings(studio) == {}


def test_levels_that_are_added_after_frozen_ones_start_afresh_if_they_must(studio):
    studio.ladder(chapter("a", 4, min_score=80))
    freeze(studio, "4")
    after = scores(studio.ladder(chapter("a", 4, min_score=80), chapter("b", 4, max_score=50)))
    assert min(after[:4]) > max(after[4:])
    replace_puzzle(studio.bank, studio.settings, "main", "4")
    assert scores(studio.records())[3] >= after[2]


def test_neither_a_veto_nor_widening_nor_a_rebuild_touches_a_frozen_level(studio, farm):
    before = studio.ladder(chapter("a", 6))
    freeze(studio, "3")
    report = veto_puzzles(studio.bank, studio.settings, [before[1]["id"]])
    assert "Level 2 of 'main' is frozen" in report.warnings[0]
    assert "`puzzlefarm replace main 2`" in report.warnings[0]
    assert "quarantine" not in stored_record(studio.bank, before[1]["id"]).extras
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE place = 4")
    studio.repair(widen=True)
    with pytest.raises(AnswerIsNo, match="has frozen levels"):
        studio.ladder(chapter("a", 6), rebuild=True)
    assert studio.records()[:3] == before[:3]

    assert "Vetoes now apply to level 2" in freeze(studio, "2", undo=True).warnings[0]
    assert [one.old.place for one in studio.repair().replaced] == [2]


def test_an_unsound_frozen_puzzle_is_reported_loudly_and_only_replace_mends_it(studio, farm, tmp_path):
    before = studio.kept("plenty", "plenty+top=99", ahead=3)
    day = before[2]["date"]
    freeze(studio, day, "daily")
    farm.sql("UPDATE slots SET solution = :wrong WHERE id = :id", wrong='{"total":1}', id=before[3]["id"])
    assert farm.reverify(everything=True)["broken"] == 1

    command = f"`puzzlefarm replace daily {day}:plenty+top=99`"
    assert (findings(studio)["frozen-unsound"].severity, due_work(studio.bank, studio.settings)) == (
        "critical",
        [],
    )
    assert command in findings(studio)["frozen-unsound"].remedy
    assert command in studio.repair().failures[0]
    assert top_up(studio.bank, studio.settings).replaced == []
    with pytest.raises(AnswerIsNo, match="frozen but unsound"):
        pack(studio, tmp_path / "daily.json", "daily")

    replace_puzzle(studio.bank, studio.settings, "daily", f"{day}:plenty+top=99")
    assert findings(studio) == {}
    assert len(read_collection(studio.bank, "daily").frozen) == 4


def test_a_frozen_date_gains_no_recipe_and_is_no_gap(studio):
    before = studio.kept("plenty", ahead=3)
    freeze(studio, before[1]["date"], "daily")
    assert len(studio.kept("few", "plenty", ahead=3)) == 2 + 2 * 2
    assert (findings(studio), due_work(studio.bank, studio.settings)) == ({}, [])


def test_what_is_quarantined_cannot_be_frozen(studio, farm):
    studio.ladder(chapter("a", 4))
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE place = 3")
    with pytest.raises(AnswerIsNo, match="cannot be frozen: level 3"):
        freeze(studio, "3")
    assert read_collection(studio.bank, "main").frozen == []


@pytest.mark.slow
@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_frozen_ponds_stay_when_a_rule_makes_them_lookalikes(bank, farm):
    studio = Studio(bank, "seiche")
    before = studio.ladder(chapter("a", 60, "five-fish"))
    freeze(studio, "30")
    farm.reverify("seiche", alike_share=0.3)
    after = studio.records()
    assert after[:30] == before[:30]
    assert any("lookalike" in one["quarantine"]["problems"] for one in after[30:] if "quarantine" in one)


def test_levels_on_either_side_of_frozen_ones_are_judged_apart(studio):
    studio.ladder(chapter("a", 6, min_score=80))
    freeze(studio, "6")
    studio.ladder(chapter("a", 6, min_score=80), chapter("b", 4, max_score=50))
    freeze(studio, "3", undo=True)
    assert read_collection(studio.bank, "main").out_of_order == []


def test_check_heeds_a_frozen_records_rules_but_stock_does_not(studio, farm, cli, tmp_path):
    studio.ladder(chapter("a", 8))
    freeze(studio, "8")
    farm.reverify(max_total=1_200_000)
    pack(studio, tmp_path / "main.json")
    (tmp_path / "puzzlefarm.toml").write_text("[rules.sums]\nmax_total = 1200000")
    assert [verdict["ok"] for verdict in cli("check main.json").lines()] == [True] * 8
    assert "too-large" in cli("import main.json --json").json()["outcomes"]
