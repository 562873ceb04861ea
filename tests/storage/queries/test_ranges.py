import pytest
from sqlalchemy import update

from puzzlefarm_jobs.crashes import release_crashed_range
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.tables import Range


@pytest.fixture
def range_id(farm):
    farm.add_worker("first")
    farm.submit(seeds=range(10))
    farm.start()
    (row,) = farm.ranges()
    return row.id


def stage(farm, claimed, seeds=10):
    return ranges.stage(farm.bank, claimed, seeds, Staged.of([({"odd": 1}, None)] * seeds).packed())


def claim(farm, range_id):
    farm.scheduler.make_round()
    return ranges.claim(farm.bank, range_id, "first", 3600)


def spans(farm):
    return [(row.first, row.last, row.state) for row in farm.ranges()]


def test_a_range_is_claimed_once_and_only_by_its_worker(farm, range_id):
    assert ranges.claim(farm.bank, range_id, "second", 3600) is None
    assert claim(farm, range_id)[1] == range(10)
    assert claim(farm, range_id) is None


def test_an_expired_lease_is_taken_back_and_its_holder_fenced_off(farm, range_id):
    late = claim(farm, range_id)
    with farm.bank.writing() as session:
        ranges.renew(session, [late.lease], -1)
    current = claim(farm, range_id)
    assert not stage(farm, late)
    release_crashed_range(farm.bank, late.lease, culprit=3)
    assert spans(farm) == [(0, 9, "leased")]
    assert stage(farm, current)
    assert not stage(farm, current)


def test_seeds_that_were_not_reached_wait_as_a_range_of_their_own(farm, range_id):
    stage(farm, claim(farm, range_id), seeds=4)
    assert spans(farm) == [(0, 3, "staged"), (4, 9, "waiting")]


def test_a_seed_is_crashed_only_after_two_deaths_alone_in_its_range(farm, range_id):
    assert not release_crashed_range(farm.bank, claim(farm, range_id)[0], culprit=0)
    assert spans(farm) == [(0, 0, "waiting"), (1, 9, "waiting")]
    assert not release_crashed_range(farm.bank, claim(farm, range_id)[0], culprit=0)
    for _ in range(3):
        assert not release_crashed_range(farm.bank, claim(farm, range_id)[0], culprit=None)
        claim(farm, range_id)
        with farm.bank.writing() as session:
            session.exec(update(Range).filter_by(id=range_id).values(deadline=0))
    assert release_crashed_range(farm.bank, claim(farm, range_id)[0], culprit=0)
    report = farm.finish(1)
    assert (report["seeds"], report["crashed_seeds"], report["outcomes"]["accepted"]) == (10, [0], 9)
