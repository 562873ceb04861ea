import signal
from types import SimpleNamespace

import pytest

from puzzlefarm import BadInput
from puzzlefarm_jobs.worker_registry import read_proof
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.ranges import claim
from puzzlefarm_workers.child_state import shared_child_states
from puzzlefarm_workers.relay import Relay
from puzzlefarm_workers.supervisor import ROUND_SECONDS, Supervisor
from tests.by_hand import HandFarm


@pytest.fixture
def farm(bank):
    return HandFarm(bank, seed_timeout=2, lease_seconds=8, ranges_per_core=1)


@pytest.fixture
def state():
    (state,) = shared_child_states(1)
    state.take_over()
    return state


@pytest.fixture
def kills(monkeypatch):
    """The signals that the supervisor sends, which are recorded here and never delivered."""
    sent = []
    fake = SimpleNamespace(kill=lambda *arguments: sent.append(arguments))
    monkeypatch.setattr("puzzlefarm_workers.supervisor.os", fake)
    return sent


@pytest.fixture
def supervise(farm, state, clock, kills):
    """A function that makes the supervisor's rounds for some seconds of the fake clock."""
    supervisor = Supervisor(farm.bank, farm.settings, farm.add_worker("first"), [state], Relay(farm.bank, 1))

    def run(seconds):
        for _ in range(round(seconds / ROUND_SECONDS)):
            clock.now += ROUND_SECONDS
            supervisor.make_round()

    return run


@pytest.fixture
def lease(farm, supervise):
    farm.submit(seeds=range(10))
    farm.start()
    (row,) = farm.ranges()
    return claim(farm.bank, row.id, "first", 60)[0]


@pytest.mark.parametrize(("seed", "timeout"), [(3, 2), (None, 16)])
def test_a_hung_child_is_killed_and_sooner_if_it_is_on_a_seed(state, supervise, lease, kills, seed, timeout):
    with state.running_task(), state.holding(lease) as current:
        if seed is not None:
            current.set_seed(seed)
        supervise(timeout - 1)
        assert kills == []
        supervise(2)
    assert kills == [(state.pid, signal.SIGKILL)]


def test_a_child_that_makes_progress_is_left_alone(state, supervise, lease, kills):
    with state.running_task(), state.holding(lease) as current:
        for seed in range(4):
            current.set_seed(seed)
            supervise(1)
        for _ in range(4):
            state.tick()
            supervise(1)
    assert kills == []


def test_a_frozen_machine_is_not_blamed_on_a_seed(state, supervise, lease, kills, clock):
    with state.running_task(), state.holding(lease) as current:
        current.set_seed(3)
        supervise(1)
        clock.now += 3600
        supervise(ROUND_SECONDS)
    assert kills == []


def test_the_seed_that_a_child_died_on_gets_a_range_to_itself(farm, state, supervise, lease):
    with state.holding(lease) as current:
        current.set_seed(3)
        state.take_over()
    supervise(ROUND_SECONDS)
    assert [(row.first, row.last) for row in farm.ranges()] == [(0, 2), (3, 3), (4, 9)]
    assert {row.state for row in farm.ranges()} == {"waiting"}
    assert state.abandoned.lease is None


def test_a_lease_is_renewed_only_while_a_child_holds_it(farm, state, supervise, lease):
    farm.sql("UPDATE ranges SET deadline = 0")
    supervise(2)
    assert farm.ranges()[0].deadline == 0
    with state.holding(lease):
        supervise(2)
    assert farm.ranges()[0].deadline > 0


def test_a_signature_fails_when_it_has_killed_two_children(farm, state, supervise):
    def proof_after_a_death():
        with state.proving("abc"):
            state.take_over()
        supervise(ROUND_SECONDS)
        return read_proof(farm.bank, "first", "abc")

    assert proof_after_a_death() is None
    assert "twice killed or hung" in proof_after_a_death().cause


def test_the_heartbeat_carries_a_childs_fault(farm, state, supervise):
    state.report_fault(ServiceFault("database-locked", "It is locked.", "Wait."))
    supervise(2)
    ((fault,),) = farm.sql("SELECT fault FROM workers")
    assert "database-locked" in str(fault)


def test_a_forgotten_worker_joins_again_unless_its_name_was_taken(farm, supervise):
    farm.sql("DELETE FROM workers")
    supervise(2)
    assert farm.sql("SELECT name FROM workers") == [("first",)]
    farm.add_worker("first")
    with pytest.raises(BadInput, match="Another process has taken the name first"):
        supervise(2)


@pytest.mark.parametrize(("awaits_database", "shares"), [(False, (1, 0)), (True, (0, 1))])
def test_the_heartbeat_says_how_the_children_spend_their_time(
    farm, state, supervise, awaits_database, shares
):
    with state.running_task():
        state.awaits_database = awaits_database
        supervise(60)
    assert farm.sql("SELECT busy_share, database_share FROM workers")[0] == pytest.approx(shares, abs=0.01)
