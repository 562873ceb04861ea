from collections import Counter

import pytest
from sqlalchemy import update

from puzzlefarm_storage.tables import Range
from tests.by_hand import HandFarm


def sent_by_job(farm):
    return Counter(message.ids[1] for message in farm.mail if message.task == "puzzlefarm.generate")


def test_a_huge_job_is_cut_only_as_its_ranges_are_due(farm):
    farm.add_worker("first")
    farm.submit(seeds=range(10**12))
    farm.start()
    assert [(row.first, row.last) for row in farm.ranges()] == [(0, 9), (10, 19)]


def test_staging_is_bounded_behind_a_slow_range(farm):
    farm.add_worker("first")
    job = farm.submit(seeds=range(10**12))
    farm.start()
    slow = farm.mail.pop(0)
    for _ in range(30):
        farm.step()
    assert (len(farm.ranges()), farm.report(job).job.seeds) == (8, 0)
    farm.deliver(slow)
    assert farm.report(job).job.seeds == 80


def test_ranges_are_sized_by_the_cost_of_a_seed(bank):
    farm = HandFarm(bank, range_seeds=20_000)
    farm.add_worker("first")
    job = farm.submit("seiche", "six-fish-classic", seeds=range(10**12))
    farm.start()
    first = farm.ranges()[0]
    assert (first.last + 1) * farm.report(job).job.seed_seconds == pytest.approx(1, abs=0.1)


def test_a_recipes_jobs_run_one_at_a_time(farm):
    farm.add_worker("first")
    first, second = farm.submit(seeds=range(50, 100)), farm.submit(seeds=range(50))
    farm.start()
    assert set(sent_by_job(farm)) == {first}
    farm.finish(second)
    assert [record["seed"] for record in farm.export()] == [*range(50, 100), *range(50)]


def test_jobs_share_the_workers_by_priority_then_fairly(farm):
    for name in "ab":
        farm.add_worker(name)
    first, second = (farm.submit(recipe=recipe, seeds=range(10**6)) for recipe in ("plenty", "few"))
    urgent = farm.submit(recipe="slow", seeds=range(80), priority=1)
    farm.start()
    for _ in range(2):
        assert sent_by_job(farm) == {urgent: 4}
        farm.deliver_all()
        farm.scheduler.make_round()
    assert sent_by_job(farm) == {first: 2, second: 2}


def test_jobs_take_turns_on_a_worker_with_room_for_one_range(bank):
    farm = HandFarm(bank, ranges_per_core=1)
    farm.add_worker("first")
    jobs = [farm.submit(recipe=recipe, seeds=range(10**6)) for recipe in ("plenty", "few")]
    for _ in range(12):
        farm.step()
    assert [farm.report(job).job.seeds for job in jobs] == [50, 50]


def test_a_worker_that_gets_no_messages_is_passed_over(farm):
    deaf = farm.add_worker("deaf")
    farm.add_worker("hearing")
    job = farm.submit(seeds=range(500))
    farm.start()
    farm.mail = [message for message in farm.mail if message.queue != deaf.queue]
    farm.deliver_all()
    with farm.bank.writing() as session:
        session.exec(update(Range).values(deadline=0))
    while not farm.report(job).has_ended:
        farm.scheduler.make_round()
        assert "deaf" not in {row.worker for row in farm.ranges()}
        farm.mail = [message for message in farm.mail if message.queue != deaf.queue]
        farm.deliver_all()


def test_a_job_of_higher_priority_preempts_another_of_the_same_recipe(farm):
    farm.add_worker("first")
    endless = farm.submit(seeds=range(1000, 10**12))
    farm.start()
    farm.step()
    assert farm.finish(farm.submit(seeds=range(30), priority=1))["seeds"] == 30
    seeds = farm.report(endless).job.seeds
    for _ in range(3):
        farm.step()
    assert farm.report(endless).job.seeds > seeds
