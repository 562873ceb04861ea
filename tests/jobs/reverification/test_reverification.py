import json
from unittest.mock import Mock

import pytest

from puzzlefarm import Settings, generate
from puzzlefarm.catalog import load_game
from puzzlefarm.engine.dedupe import admit, candidate_of, empty_index
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import Unreachable
from puzzlefarm_jobs.reverification import finalize
from puzzlefarm_jobs.worker_orders import block_worker
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_storage.queries.reverifications import history_of
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_workers.dry_run import dry_run
from tests.by_hand import HandFarm, summary_of
from tests.monitoring.scrapes import Scrape


@pytest.fixture
def farm(bank):
    return HandFarm(bank, range_seeds=70)


def ids(records):
    return [record["id"] for record in records]


def dry_run_summary(farm, game="sums", everything=False, **rules):
    settings = Settings(rules={game: rules}, recipes=farm.settings.recipes)
    return summary_of(dry_run(farm.bank, load_game(game), settings, everything))


def reverify_after_dry_run(farm, *arguments, **rules):
    """Re-verify, asserting that a dry run first changes nothing and predicts the same report."""
    before = farm.sql("SELECT * FROM puzzles ORDER BY number"), farm.sql("SELECT * FROM games")
    predicted = dry_run_summary(farm, *arguments, **rules)
    assert (farm.sql("SELECT * FROM puzzles ORDER BY number"), farm.sql("SELECT * FROM games")) == before
    report = farm.reverify(*arguments, **rules)
    assert report == predicted
    return report


@pytest.mark.slow
def test_fewer_rings_quarantine_exactly_the_eight_ring_ponds_and_more_restore_them(farm):
    farm.run("seiche", "four-fish", count=200)
    banked = farm.export()
    eight = [record for record in banked if len(record["puzzle"]["ripples"]) == 8]
    assert 0 < len(eight) < 200
    assert farm.reverify("seiche")["checked"] == 0

    report = reverify_after_dry_run(farm, "seiche", max_rings=7)
    assert (report["checked"], report["ok"], report["broken"]) == (200, 200 - len(eight), len(eight))
    assert report["affected"] == dict.fromkeys(ids(eight), ("broken", "too-many-rings"))
    assert farm.export() == [record for record in banked if record not in eight]
    assert ids(farm.export(state="quarantined")) == ids(eight)
    assert "no longer make the stored puzzle" in report["warnings"][0]
    assert farm.reverify("seiche")["checked"] == 0, "a file that does not set a rule leaves it as it is"

    report = reverify_after_dry_run(farm, "seiche", max_rings=8)
    assert (report["restored"], report["broken"], report["warnings"]) == (len(eight), 0, [])
    assert farm.export() == banked
    assert [step["result"] for step in history_of(farm.bank, eight[0]["id"])] == ["broken", "restored"]
    assert history_of(farm.bank, next(record["id"] for record in banked if record not in eight)) == []


@pytest.mark.slow
def test_the_same_count_refills_the_gap_and_what_is_too_like_a_newcomer_stays_out(farm):
    farm.run("seiche", "five-fish", count=400)
    broken = farm.reverify("seiche", max_rings=7)["broken"]
    assert farm.run("seiche", "five-fish", count=400)["outcomes"]["accepted"] == broken
    live = ids(farm.export())

    report = reverify_after_dry_run(farm, "seiche", max_rings=8)
    assert report["restored"] + report["broken"] == broken
    assert min(report["restored"], report["broken"]) > 0
    assert {problems for result, problems in report["affected"].values() if result == "broken"} <= {
        "duplicate",
        "lookalike",
    }
    assert set(live) <= set(ids(farm.export()))
    assert farm.reverify("seiche", everything=True)["newly_broken"] == 0


@pytest.mark.slow
def test_a_change_to_what_counts_as_alike_is_caught_in_order_of_admission(farm):
    farm.run("seiche", "six-fish", count=300)
    banked, stricter = (
        farm.export(),
        maker_for("seiche", "six-fish", Settings(rules={"seiche": {"alike_share": 0.3}})),
    )
    keys, index, maker = set(), empty_index(stricter.game, stricter.rules), maker_for("seiche", "six-fish")
    candidates = [candidate_of(maker.game, maker.make(record["seed"]).sound) for record in banked]
    staying = [
        one.id for one in candidates if admit(one.duplicate_key, one.traits, keys, index) == "accepted"
    ]
    assert len(staying) < 290

    report = reverify_after_dry_run(farm, "seiche", alike_share=0.3)
    assert set(report["affected"].values()) == {("broken", "lookalike")}
    assert ids(farm.export()) == staying
    farm.run("seiche", "six-fish", count=len(staying) + 20)
    assert farm.reverify("seiche", everything=True)["newly_broken"] == 0, "admission follows the new rule"


@pytest.mark.slow
def test_another_grade_is_regraded_unless_it_leaves_the_recipe(bank):
    farm = HandFarm(bank, recipes={"sums": {"low": {"extends": "plenty", "max_score": 149}}})
    farm.run(recipe="low", count=60)
    scores = {record["id"]: record["solution"]["total"] % 200 for record in farm.export()}
    report = reverify_after_dry_run(farm, score_base=200)
    assert report["affected"] == {
        id_: ("broken", "off-recipe") if score > 149 else ("regraded", None)
        for id_, score in scores.items()
        if score >= 100
    }
    assert min(report["ok"], report["regraded"], report["broken"]) > 0
    assert all(record["grade"]["score"] == scores[record["id"]] for record in farm.export())


def test_a_recipe_that_the_file_has_tightened_is_checked_at_once(bank):
    farm = HandFarm(bank, recipes={"sums": {"low": {"extends": "plenty"}}})
    farm.run(recipe="low", count=40)
    high = [record["id"] for record in farm.export() if record["grade"]["score"] > 49]
    farm.settings = Settings(recipes={"sums": {"low": {"extends": "plenty", "max_score": 49}}})
    assert reverify_after_dry_run(farm)["affected"] == dict.fromkeys(high, ("broken", "off-recipe"))
    farm.settings = Settings()
    assert farm.reverify(everything=True)["restored"] == 0


def test_rows_that_were_damaged_by_hand_are_caught_by_all_and_stop_no_other(farm):
    farm.run("seiche", "six-fish", count=20)
    banked, other = farm.export(), generate("seiche", "six-fish", 999)
    damage = [
        ({"puzzle": '{"water": ['}, ("broken", "unreadable")),
        ({"puzzle": "[]"}, ("broken", "unreadable")),
        ({"solution": json.dumps(other.solution)}, ("broken", "wrong-solution")),
        (
            {"puzzle": json.dumps(other.puzzle), "solution": json.dumps(other.solution)},
            ("broken", "wrong-id"),
        ),
        ({"extras": "oops"}, ("broken", "unreadable")),
        ({"grade": "oops"}, ("regraded", None)),
        ({"score": 1}, ("regraded", None)),
        ({"traits": "zz", "duplicate_key": "0"}, None),
    ]
    keys = farm.sql("SELECT traits, duplicate_key FROM puzzles ORDER BY number")
    for record, (values, _) in zip(banked, damage, strict=False):
        farm.sql(
            f"UPDATE puzzles SET {', '.join(f'{key} = :{key}' for key in values)} WHERE id = :id",
            id=record["id"],
            **values,
        )
    assert farm.reverify("seiche")["checked"] == 0
    report = reverify_after_dry_run(farm, "seiche", True)
    expected = {record["id"]: result for record, (_, result) in zip(banked, damage, strict=False) if result}
    assert (report["checked"], report["affected"]) == (20, expected)
    assert farm.export() == banked[5:]
    assert farm.export(state="quarantined")[0]["puzzle"] == {"damaged": '{"water": ['}
    assert farm.sql("SELECT traits, duplicate_key FROM puzzles ORDER BY number") == keys


def test_changing_the_rules_cancels_jobs_that_are_pinned_to_others(farm):
    farm.add_worker("first")
    pinned, other_game = farm.submit(count=10**6), farm.submit("seiche", "six-fish", count=5)
    farm.request()
    assert farm.report(pinned).job.state == "queued"
    farm.request(max_total=100)
    assert (farm.report(pinned).job.state, farm.report(other_game).job.state) == ("cancelled", "queued")


@pytest.mark.slow
@pytest.mark.parametrize("failing_step", range(1, 10))
def test_finalizing_can_be_interrupted_anywhere_and_repeated(farm, failing_step, monkeypatch):
    farm.run(count=50)
    farm.reverify(max_total=1_500_000, score_base=100)
    expected = dry_run_summary(farm, max_total=2_000_000, score_base=200)
    assert min(expected[result] for result in ("regraded", "broken", "restored")) > 0
    fence, calls = finalize.Finalizer._fence, []

    def fence_or_fail(self, session):
        calls.append(session)
        if len(calls) == failing_step:
            raise Unreachable("The database went away.")
        return fence(self, session)

    monkeypatch.setattr(finalize.Finalizer, "_fence", fence_or_fail)
    farm.request(max_total=2_000_000, score_base=200)
    while len(calls) < failing_step:
        farm.step()
    farm.sql("UPDATE ranges SET deadline = 0")
    report = farm.reverify(max_total=2_000_000, score_base=200)
    assert report | {"warnings": []} == expected | {"warnings": []}
    assert farm.sql("SELECT live, quarantined FROM tallies") == [(50 - report["broken"], report["broken"])]
    assert farm.reverify()["checked"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("step", ["_restore", "_advance_watermark", "_finish"])
def test_a_change_that_is_undone_during_finalizing_restores_every_puzzle(farm, step, monkeypatch):
    farm.run(count=50)
    banked = farm.export()
    farm.reverify(score_base=200)
    farm.reverify(score_base=100)
    with monkeypatch.context() as patch:
        patch.setattr(finalize.Finalizer, step, Mock(side_effect=Unreachable("The database went away.")))
        farm.request(max_total=1_500_000)
        while not getattr(finalize.Finalizer, step).called:
            farm.step()
    assert 0 < len(farm.export()) < 50
    farm.reverify(max_total=3_000_000)
    assert (farm.export(), farm.reverify()["checked"]) == (banked, 0)


@pytest.mark.slow
def test_sound_puzzles_are_not_rewritten_and_the_watermark_does_not_cover_later_ones(farm):
    farm.run(count=20)
    rows = farm.sql("SELECT * FROM puzzles ORDER BY number")
    assert farm.reverify(max_total=4_000_000)["checked"] == 20
    assert farm.sql("SELECT * FROM puzzles ORDER BY number") == rows
    farm.run(count=30)
    farm.sql("UPDATE puzzles SET fingerprint = 'older'")
    assert [farm.reverify()["checked"] for _ in range(2)] == [10, 0]


def test_newer_rules_overtake_a_reverification_that_is_under_way(farm):
    farm.run(count=200)
    banked = farm.export()
    farm.request(max_total=10)
    farm.start()
    farm.deliver(farm.mail.pop())
    assert farm.reverify(max_total=3_000_000)["broken"] == 0
    assert farm.export() == banked
    assert farm.sql("SELECT state FROM reverifications ORDER BY id") == [("cancelled",), ("done",)]


def test_blocking_a_worker_checks_what_it_made_and_no_more(farm):
    farm.run(count=30)
    farm.add_worker("second")
    block_worker(farm.bank, "first")
    farm.run(count=50)
    farm.request()
    farm.settle()
    assert farm.sql("SELECT suspect, checked FROM reverifications ORDER BY id") == [("first", 30), (None, 0)]


@pytest.mark.slow
def test_metrics_show_what_awaits_a_check_and_what_came_of_it(farm):
    def scrape():
        return Scrape(exposition(farm.bank).decode())

    farm.run(count=50)
    assert (
        scrape().value("reverify_awaiting_puzzles")
        == scrape().value("reverify_last_success_timestamp_seconds")
        == 0
    )
    farm.request(max_total=1_500_000)
    assert scrape().value("reverify_awaiting_puzzles") == 50
    report = farm.reverify()
    assert scrape().value("reverify_awaiting_puzzles") == 0
    assert scrape().value("reverify_last_success_timestamp_seconds", game="sums") > 1.7e9
    results = {result: report[result] for result in ("ok", "regraded", "broken", "restored")}
    assert scrape().by("result", "reverify_results_total") == results
    assert scrape().by("state", "puzzles") == {"live": report["ok"], "quarantined": report["broken"]}


@pytest.mark.slow
def test_checking_a_blocked_workers_puzzles_leaves_them_due_under_new_rules(farm):
    farm.run("seiche", "six-fish", count=200)
    expected = dry_run_summary(farm, "seiche", alike_share=0.3)
    farm.add_worker("second")
    block_worker(farm.bank, "first")
    assert farm.reverify("seiche", alike_share=0.3)["broken"] == expected["broken"] > 0


def test_a_recipe_that_a_new_job_redefines_has_its_puzzles_checked(bank):
    farm = HandFarm(bank, recipes={"sums": {"own": {"top": 1000}}})
    farm.run(recipe="own", count=20)
    older = farm.submit(recipe="own", count=10**6)
    farm.settings = Settings(recipes={"sums": {"own": {"top": 10}}})
    farm.run(recipe="own", count=20)
    assert farm.report(older).job.state == "cancelled"
    assert set(farm.reverify()["affected"].values()) == {("broken", "off-recipe")}
    assert farm.run(recipe="own", count=20)["outcomes"]["accepted"] == 20


def test_a_recipe_that_is_redefined_in_the_middle_of_a_reverification_stays_due(bank):
    farm = HandFarm(bank, recipes={"sums": {"own": {"top": 1000}}})
    farm.run(recipe="own", count=20)
    farm.request(max_total=4_000_000)
    farm.start()
    farm.deliver_all()
    farm.settings = Settings(recipes={"sums": {"own": {"top": 10}}})
    farm.submit(recipe="own", count=20)
    farm.settle()
    assert farm.reverify()["broken"] == 20


def test_the_next_reverification_recounts_if_one_failed_before_its_recount(farm, monkeypatch):
    farm.run(count=20)
    with monkeypatch.context() as patch:
        patch.setattr(finalize, "recount", Mock(side_effect=ArithmeticError))
        assert farm.reverify(max_total=4_000_000)["state"] == "failed"
    assert farm.reverify()["checked"] == 0
    assert Scrape(exposition(farm.bank).decode()).value("reverify_awaiting_puzzles") == 0


def test_hand_edits_to_a_rows_state_and_origin_are_caught_and_the_tallies_mended(farm):
    farm.run(count=10)
    banked = ids(farm.export())
    edits = [
        "state = 'quarantined'",
        "state = 'Live'",
        "problems = 'x'",
        "seed = 99",
        "recipe = 'few'",
        "share = 'x'",
    ]
    for number, edit in enumerate(edits, 1):
        farm.sql(f"UPDATE puzzles SET {edit} WHERE number = {number}")
    farm.sql("DELETE FROM puzzles WHERE number = 10")
    affected = reverify_after_dry_run(farm, everything=True)["affected"]
    assert affected == dict.fromkeys(banked[:2], ("restored", None)) | dict.fromkeys(
        banked[3:6], ("broken", "wrong-share")
    )
    assert ids(farm.export()) == banked[:3] + banked[6:9]
    assert farm.sql("SELECT recipe, live, quarantined FROM tallies ORDER BY recipe") == [
        ("few", 0, 1),
        ("plenty", 6, 2),
    ]


def test_text_that_is_not_utf_8_is_one_broken_puzzle(tmp_path):
    with open_bank(tmp_path / "bank.db", create=True) as bank:
        farm = HandFarm(bank)
        farm.run(count=10)
        farm.sql("UPDATE puzzles SET puzzle = CAST(x'7bff7d' AS TEXT) WHERE number = 5")
        assert list(farm.reverify(everything=True)["affected"].values()) == [("broken", "unreadable")]


def test_a_step_that_raises_with_no_puzzle_to_blame_fails_the_run_and_does_not_loop(farm, monkeypatch):
    farm.run(count=10)
    monkeypatch.setattr("puzzlefarm_workers.tasks.reverify.stored_puzzles", lambda *_: 1 / 0)
    assert farm.reverify(everything=True)["state"] == "failed"
    assert len(farm.export()) == 10


def test_a_sample_of_seeds_that_fails_does_not_stop_the_quarantine(farm, monkeypatch):
    farm.run(count=30)
    monkeypatch.setattr("puzzlefarm_workers.tasks.reverify.seed_warnings", lambda *_: 1 / 0)
    report = farm.reverify(max_total=1_500_000)
    assert (report["state"], report["broken"]) == ("done", len(farm.export(state="quarantined")))
    assert "No seeds of sums were sampled" in report["warnings"][0]
