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


def test_staging_is_bounded_behind_a_slow_range(bank):
    farm = HandFarm(bank, lease_seconds=6)
    farm.add_worker("first")
    job = farm.submit(seeds=range(10**12))
    farm.start()
    slow = farm.mail.pop(0)
    farm.sql("UPDATE ranges SET deadline = 1e12")
    for _ in range(30):
        farm.step()
    assert (len(farm.ranges()), farm.report(job).job.seeds) == (8 + 2 * 6, 0)
    farm.deliver(slow)
    farm.step()
    assert farm.report(job).job.seeds == 200


def farm_of(bank, cores, seed_seconds, seeds=10**12):
    """One worker of so many cores, and a job whose seeds take no CPU but this long by the clock."""
    farm = HandFarm(bank, range_seeds=2000, workers=cores)
    farm.add_worker("first")
    farm.submit(seeds=range(seeds))
    farm.sql("UPDATE jobs SET seed_wall_seconds = :seconds", seconds=seed_seconds)
    farm.start()
    return farm


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cores", "size", "time_limit", "sent"), [(2, 4, 2, 4), (128, 4, 2, 256), (512, 16, 8, 640)]
)
def test_ranges_are_sized_by_the_clock_and_by_the_size_of_the_farm(bank, cores, size, time_limit, sent):
    ranges = farm_of(bank, cores, seed_seconds=0.25).ranges()
    assert len(ranges) == sent
    assert {(row.last - row.first + 1, row.time_limit) for row in ranges} == {(size, time_limit)}


def test_a_seeds_time_by_the_clock_is_measured_and_not_its_cpu(bank):
    farm = HandFarm(bank)
    job = farm.submit(recipe="plenty+delay_ms=20", seeds=range(3))
    assert farm.report(job).job.seed_wall_seconds >= 0.02
    farm.sql("UPDATE jobs SET seed_wall_seconds = 0")
    farm.add_worker("first")
    farm.finish(job)
    measured = farm.report(job).job
    assert measured.seed_wall_seconds >= 0.02
    assert measured.wall_seconds >= 0.06 > measured.cpu_seconds


def test_the_rest_of_a_late_range_is_shared_among_the_cores(bank):
    farm = farm_of(bank, cores=4, seed_seconds=0.001, seeds=4000)
    farm.sql("UPDATE ranges SET time_limit = 0 WHERE first = 0")
    late = farm.ranges()[0]
    farm.deliver_all()
    assert [(row.first, row.last, row.state) for row in farm.ranges()[:2]] == [
        (0, 0, "staged"),
        (1, late.last, "waiting"),
    ]
    farm.scheduler.make_round()
    pieces = [row for row in farm.ranges() if row.state == "sent" and row.last <= late.last]
    assert len(pieces) > 2
    assert [seed for row in pieces for seed in range(row.first, row.last + 1)] == [*range(1, late.last + 1)]
    assert farm.finish(1)["seeds"] == 4000


def test_an_idle_worker_takes_over_what_is_queued_at_a_slow_one(farm):
    slow, fast = farm.add_worker("a"), farm.add_worker("b")
    job = farm.submit(seeds=range(40))
    farm.start()
    held_back = [message for message in farm.mail if message.queue == slow.queue]
    assert len(held_back) == 2
    for _ in range(4):
        farm.mail = [message for message in farm.mail if message.queue == fast.queue]
        farm.deliver_all()
        farm.scheduler.make_round()
    assert [(row.first, row.worker, row.state) for row in farm.ranges()][:3] == [
        (0, "a", "sent"),
        (10, "b", "staged"),
        (20, "b", "staged"),
    ]
    farm.mail = held_back
    farm.deliver_all()
    assert farm.finish(job)["outcomes"]["accepted"] == 40


def test_a_reverification_is_shared_among_the_cores(bank):
    HandFarm(bank, range_seeds=2000).run(count=400)
    farm = HandFarm(bank, range_seeds=2000, workers=4)
    farm.add_worker("first")
    farm.request(everything=True)
    farm.start()
    assert [row.last for row in farm.ranges()] == [100, 200, 300, 400]


def test_one_worker_admits_a_games_ranges_until_it_fails_to(farm):
    for name in "abcdef":
        farm.add_worker(name)
    job = farm.submit(seeds=range(10**6))
    farm.start()
    asked = set()
    for _ in range(8):
        farm.deliver_all()
        farm.scheduler.make_round()
        asked |= {message.queue for message in farm.mail if message.task == "puzzlefarm.admit"}
    (deaf,) = asked
    seeds, farm.scheduler.reminders.seconds = farm.report(job).job.seeds, 0
    farm.step()
    while farm.report(job).job.seeds < seeds + 500:
        farm.scheduler.make_round()
        farm.mail = [one for one in farm.mail if (one.queue, one.task) != (deaf, "puzzlefarm.admit")]
        farm.deliver_all()


def test_a_recipes_jobs_run_one_at_a_time(farm):
    farm.add_worker("first")
    first, second = farm.submit(seeds=range(50, 100)), farm.submit(seeds=range(50))
    farm.start()
    assert set(sent_by_job(farm)) == {first}
    farm.finish(second)
    assert [record["seed"] for record in farm.export()] == [*range(50, 100), *range(50)]


def test_jobs_share_the_workers_by_priority_then_fairly(bank):
    # With ranges of a second, a busy machine would time the seeds as slow, and cut the last ranges smaller.
    farm = HandFarm(bank, range_seconds=60)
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
    for job in jobs:
        farm.admit(job)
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
