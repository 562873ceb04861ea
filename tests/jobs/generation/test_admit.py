import random
from types import SimpleNamespace

import pytest
from sqlalchemy import update
from sqlalchemy.exc import IntegrityError

from puzzlefarm import generate
from puzzlefarm.errors import Unreachable
from puzzlefarm.reading import Entry
from puzzlefarm_jobs.generation import admit, live_set
from puzzlefarm_jobs.generation.importing import Importer
from puzzlefarm_jobs.generation.stop_rules import JobProgress
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_storage.tables import Puzzle, Range
from tests.by_hand import HandFarm
from tests.shell import counts_of


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with open_bank(f"sqlite:///{tmp_path_factory.mktemp('undisturbed')}/bank.db", create=True) as bank:
        farm = HandFarm(bank, range_seeds=1000)
        report = farm.run("seiche", "six-fish", count=400)
        assert report["outcomes"]["lookalike"] > 10
        return counts_of(report), farm.export()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_lost_late_and_doubled_messages_change_nothing(bank, undisturbed, seed):
    chance = random.Random(seed)
    farm = HandFarm(bank, range_seeds=chance.randint(7, 40))
    farm.scheduler.reminders.seconds = 0
    for name in "abc":
        farm.add_worker(name)
    job = farm.submit("seiche", "six-fish", count=400)
    while not farm.report(job).has_ended:
        farm.scheduler.make_round()
        chance.shuffle(farm.mail)
        for _ in range(min(3, len(farm.mail))):
            message, fate = farm.mail.pop(), chance.random()
            if fate > 0.2:
                farm.deliver(message)
            if fate > 0.7:
                farm.mail.insert(0, message)
        if chance.random() < 0.3:
            with bank.writing() as session:
                session.exec(update(Range).values(deadline=0))
    farm.deliver_all()
    assert (counts_of(farm.report(job).to_dict()), farm.export()) == undisturbed
    assert farm.ranges() == []


@pytest.mark.slow
def test_an_admission_that_is_rolled_back_leaves_no_trace_in_the_index(farm, undisturbed, monkeypatch):
    insert, calls = live_set.insert_puzzles, []

    def insert_or_fail(*arguments):
        calls.append(insert(*arguments))
        if len(calls) % 7 == 3:
            raise Unreachable("The database went away.")

    monkeypatch.setattr(live_set, "insert_puzzles", insert_or_fail)
    farm.scheduler.reminders.seconds = 0
    assert (counts_of(farm.run("seiche", "six-fish", count=400)), farm.export()) == undisturbed


@pytest.mark.slow
def test_traits_that_other_code_wrote_are_worked_out_again(farm, undisturbed):
    farm.run("seiche", "six-fish", count=200)
    with farm.bank.writing() as session:
        session.exec(update(Puzzle).values(fingerprint="older", traits="00"))
    later = HandFarm(farm.bank)
    later.add_worker("first")
    later.run("seiche", "six-fish", count=400)
    assert later.export() == undisturbed[1]


def test_a_row_that_other_code_wrote_stops_no_admission_if_its_fish_are_off_the_board(farm):
    farm.run("seiche", "six-fish", count=5)
    farm.sql("UPDATE puzzles SET fingerprint = 'older', solution = :fish", fish='{"fish": [[9, 9]]}')
    assert HandFarm(farm.bank).run("seiche", "six-fish", count=10)["state"] == "done"


def test_a_quota_ends_at_the_seed_that_met_it_and_later_seeds_stay_undone(farm):
    first = farm.run(count=13)
    second = farm.run(count=20)
    assert (first["seeds"], second["seeds"], second["live"]) == (13, 7, 20)
    assert farm.export() == [generate("sums", "plenty", seed).to_dict() for seed in range(20)]


def test_jobs_skip_seeds_that_are_done(farm):
    farm.run(seeds=range(5, 25))
    assert farm.run(seeds=range(30))["seeds"] == 10
    assert farm.run(seeds=range(8, 12))["seeds"] == 0
    assert farm.run(count=33)["seeds"] == 3
    assert sorted(record["seed"] for record in farm.export()) == list(range(33))


def test_the_highest_seeds_can_be_done(farm):
    assert farm.run(seeds=range(2**63 - 3, 2**63))["state"] == "done"
    assert farm.export()[-1]["seed"] == 2**63 - 1


def test_every_try_has_one_outcome(farm):
    report = farm.run(recipe="few", seeds=range(300))
    assert report["outcomes"]["accepted"] == 40, "4³ rows of three, less their mirror images"
    assert report["outcomes"]["duplicate"] == 260
    assert sum(report["outcomes"].values()) == report["tries"] > 300
    assert (
        report["yield_interval"][0] < report["yield"] == 300 / report["tries"] < report["yield_interval"][1]
    )
    assert report["acceptance"] == 40 / report["tries"]


def test_the_database_itself_refuses_two_live_duplicates(farm):
    farm.run(count=2)
    with pytest.raises(IntegrityError), farm.bank.writing() as session:
        session.exec(update(Puzzle).values(duplicate_key="same"))


def test_short_ranges_are_admitted_together_but_the_first_and_last_do_not_wait(bank):
    farm = HandFarm(bank, admit_seconds=60)
    farm.add_worker("first")
    job = farm.submit(seeds=range(80))
    farm.start()
    admitted = []
    for _ in range(5):
        farm.step()
        admitted.append(farm.report(job).job.seeds)
    assert admitted == [0, 20, 20, 20, 80]


@pytest.mark.slow
def test_a_full_batch_does_not_wait(bank):
    farm = HandFarm(bank, admit_seconds=60, range_seeds=3000)
    farm.add_worker("first")
    job = farm.submit(seeds=range(10**6))
    farm.start()
    for _ in range(4):
        farm.step()
    assert farm.report(job).job.seeds > 6000


def test_admission_records_how_long_it_held_the_lock_with_its_commit(farm, monkeypatch):
    farm.add_worker("first")
    job = farm.submit(seeds=range(10))
    farm.start()
    farm.deliver_all()
    clock = SimpleNamespace(now=0)
    for module in (admit, live_set):
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: clock.now))

    def taking(seconds, function):
        return lambda *arguments: setattr(clock, "now", clock.now + seconds) or function(*arguments)

    monkeypatch.setattr(Staged, "unpack", taking(100, Staged.unpack))
    monkeypatch.setattr(live_set, "lock_game", taking(1000, live_set.lock_game))
    monkeypatch.setattr(live_set, "insert_puzzles", taking(10, live_set.insert_puzzles))
    monkeypatch.setattr(farm.bank.engine.dialect, "do_commit", taking(1, farm.bank.engine.dialect.do_commit))
    farm.admit(job)
    timed = farm.report(job).job
    # The two readings before the lock commit too. Waiting for the lock is another holder's time.
    assert (timed.admission_seconds, timed.admitter_seconds) == (11, 113)


def test_a_range_that_is_taken_back_after_it_was_read_is_not_admitted(farm, monkeypatch):
    farm.add_worker("first")
    job = farm.submit(seeds=range(20))
    farm.start()
    farm.deliver_all()
    unpack = Staged.unpack

    def unpack_and_take_back(packed):
        farm.sql("UPDATE ranges SET state = 'waiting', worker = NULL, staged = NULL WHERE first = 10")
        return unpack(packed)

    with monkeypatch.context() as patch:
        patch.setattr(Staged, "unpack", unpack_and_take_back)
        farm.admit(job)
    assert farm.report(job).job.seeds == 10
    assert farm.finish(job)["outcomes"]["accepted"] == 20


@pytest.mark.slow
def test_counting_in_bulk_gives_what_counting_each_seed_gives(new_db, monkeypatch):
    def totals():
        with open_bank(new_db(with_tables=True)) as bank:
            farm = HandFarm(bank, range_seeds=333, dry_window=300, dry_floor=30)
            farm.run(recipe="plenty+top=16+odd_share=85", seeds=range(500, 800))
            farm.reverify(score_base=7)
            report = farm.run(recipe="plenty+top=16+odd_share=85", count=9999)
            job, (tally,) = farm.report(2).job, read_totals(bank).tallies
            assert (report["state"], tally.recent[0][0] >= 10_000) == ("exhausted", True)
            return counts_of(report), job.last_gains, job.replayed_at, tally.curve, tally.recent

    in_bulk = totals()
    monkeypatch.setattr(JobProgress, "safe_entries", lambda *_: 1)
    assert totals() == in_bulk


def test_a_duplicate_that_is_banked_after_a_batch_was_prepared_is_still_refused(farm, monkeypatch):
    farm.add_worker("first")
    job = farm.submit(recipe="few", seeds=range(20))
    farm.start()
    farm.deliver_all()
    prepare = live_set.LiveSet.prepare

    def prepare_and_be_overtaken(*arguments):
        prepared = prepare(*arguments)
        monkeypatch.undo()
        entries = (Entry(seed, generate("sums", "few", seed).to_dict()) for seed in range(20))
        Importer(farm.bank, farm.settings, on_refusal=print).run(entries)
        return prepared

    monkeypatch.setattr(live_set.LiveSet, "prepare", prepare_and_be_overtaken)
    farm.admit(job)
    assert farm.report(job).to_dict()["outcomes"]["duplicate"] == 20
