import multiprocessing
import os

import pytest

from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.ranges import Lease
from puzzlefarm_workers.child_state import shared_child_states

LEASE = Lease(range_id=7, token=2**63 - 1)


@pytest.fixture
def state():
    (state,) = shared_child_states(1)
    state.take_over()
    return state


@pytest.mark.parametrize("seed", [0, 2**62])
def test_a_replacement_keeps_the_lease_and_seed_of_a_child_that_died(seed):
    other, state = shared_child_states(2)

    def die_on_the_seed():
        with state.holding(LEASE) as current:
            current.set_seed(seed)
            os._exit(1)

    child = multiprocessing.get_context("fork").Process(target=die_on_the_seed)
    child.start()
    child.join()
    state.take_over()
    assert (state.abandoned.lease, state.abandoned.culprit) == (LEASE, seed)
    assert (state.current.lease, state.current.culprit, other.current.lease) == (None, None, None)


def test_abandoned_work_survives_the_death_of_an_idle_replacement(state):
    with state.holding(LEASE):
        state.take_over()
    state.take_over()
    assert (state.abandoned.lease, state.abandoned.culprit) == (LEASE, None)


def test_a_task_that_raises_leaves_nothing_to_blame(state):
    with pytest.raises(ZeroDivisionError), state.running_task(), state.proving("abc"), state.holding(LEASE):
        raise ZeroDivisionError
    assert (state.busy, state.tasks_done) == (False, 1)
    state.take_over()
    assert (state.abandoned.lease, state.abandoned_signature) == (None, b"")


def test_a_child_of_a_leaving_worker_may_not_claim(state):
    assert (state.may_claim(), state.has_claimed) == (True, True)
    state.leaving = True
    assert not state.may_claim()


def test_the_first_service_fault_is_kept_until_it_is_taken(state):
    state.report_fault(Unreachable("This one has no kind."))
    state.report_fault(ServiceFault("database-full", "It is full.", "Free some space."))
    state.report_fault(ServiceFault("database-locked", "It is locked.", "Wait."))
    fault = state.take_fault()
    assert (fault.kind, str(fault)) == ("database-full", "It is full. Free some space.")
    assert state.take_fault() is None


def test_a_long_fault_is_shortened_to_fit(state):
    state.report_fault(ServiceFault("database-refuses", "é" * 5000, "ü" * 5000))
    fault = state.take_fault()
    assert (fault.cause, fault.remedy) == ("é" * 800, "ü" * 400)
