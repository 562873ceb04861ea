"""Workers refuse lookalikes before they stage them. `three-fish` soon has many, and duplicates too."""

import pytest

from puzzlefarm_jobs.generation import screening
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.shell import counts_of

JOB = {"game": "seiche", "recipe": "three-fish", "seeds": range(3000)}


@pytest.fixture(autouse=True)
def at_any_cost(monkeypatch):
    """Whether screening pays must not depend on how busy this machine is."""
    monkeypatch.setattr(screening, "_DEAREST_PUZZLE_SECONDS", 1)


def unscreened(new_db, monkeypatch, work):
    with monkeypatch.context() as patch, open_bank(new_db(with_tables=True)) as bank:
        patch.setattr(screening, "_LEAST_REFUSED_SHARE", 1)
        return work(HandFarm(bank, range_seeds=200))


@pytest.mark.slow
@pytest.mark.parametrize("most_puzzles", [1, 10**6])
def test_screening_spares_admission_puzzles_and_changes_nothing(new_db, bank, monkeypatch, most_puzzles):
    def work(farm):
        return counts_of(farm.run(**JOB)), farm.export()

    expected = unscreened(new_db, monkeypatch, work)
    staged, unpack = [], Staged.unpack
    monkeypatch.setattr(Staged, "unpack", lambda packed: staged.append(unpack(packed)) or staged[-1])
    monkeypatch.setattr(screening, "_MOST_PUZZLES", most_puzzles)
    assert work(HandFarm(bank, range_seeds=200)) == expected
    outcomes = expected[0]["outcomes"]
    assert outcomes["duplicate"] > 10
    assert sum(len(one.screened) for one in staged) > outcomes["lookalike"] / 3


@pytest.mark.slow
def test_refusals_do_not_outlast_the_puzzles_that_caused_them(new_db, bank, monkeypatch):
    def work(farm):
        farm.add_worker("first")
        job = farm.submit(**JOB)
        while farm.report(job).job.seeds < 1000:
            farm.step()
        farm.deliver_all()
        assert {row.state for row in farm.ranges()} == {"staged"}
        farm.sql("UPDATE puzzles SET state = 'quarantined', problems = 'edited'")
        farm.sql("UPDATE games SET epoch = epoch + 1")
        return counts_of(farm.finish(job)), farm.export()

    assert work(HandFarm(bank, range_seeds=200)) == unscreened(new_db, monkeypatch, work)
