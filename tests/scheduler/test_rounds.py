from collections import Counter

import pytest

from tests.by_hand import HandFarm
from workers.broker import GENERATE


def sent_by_job(farm):
    return Counter(message.ids[1] for message in farm.mail if message.task == GENERATE)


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
