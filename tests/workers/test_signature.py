from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from puzzlefarm import BadInput
from puzzlefarm_workers.tasks.signature import Prover


@pytest.fixture
def job(farm):
    return farm.submit(seeds=range(10))


def test_a_job_is_proved_once_with_its_signature_recorded(farm, job):
    recorded = []
    prover = Prover(farm.bank, lambda signature: nullcontext(recorded.append(signature)))
    assert prover.prove(job).cause is None
    assert prover.maker(job).game.about.name == "sums"
    assert recorded == [farm.report(job).job.signature]


def test_code_that_makes_other_puzzles_gets_no_maker(farm, job, monkeypatch):
    monkeypatch.setattr("sums.FAULTS", {"all": "drift"})
    prover = Prover(farm.bank)
    assert "makes other puzzles" in prover.prove(job).cause
    assert prover.maker(job) is None


@pytest.mark.parametrize(
    ("error", "cause"),
    [(BadInput("No such game."), "No such game."), (KeyError("top"), "Its code raised KeyError('top').")],
)
def test_an_error_in_loading_the_game_becomes_the_cause(farm, job, monkeypatch, error, cause):
    monkeypatch.setattr("puzzlefarm_workers.tasks.signature.pinned_maker", Mock(side_effect=error))
    assert Prover(farm.bank).prove(job).cause == cause


def test_an_unknown_job_is_looked_up_again(farm):
    prover = Prover(farm.bank)
    assert prover.maker(1) is None
    assert farm.submit(seeds=range(10)) == 1
    assert prover.maker(1) is not None
