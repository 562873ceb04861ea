import pytest

from puzzlefarm import Settings
from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.bank import DiskFault
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_workers.retry import Outages, RecentFault, wait_for_bank


class FakeStop:
    """Stands in for the stop event. Waiting moves the fake clock, and it is set after `seconds`."""

    def __init__(self, clock, seconds=3600):
        self._clock, self._set_at = clock, clock.now + seconds

    def wait(self, seconds):
        self._clock.now += seconds

    def is_set(self):
        return self._clock.now >= self._set_at


def fault_of(kind):
    return ServiceFault(kind, "Cause.", "Remedy.")


def test_an_outage_is_retried_each_second_but_logged_twice_a_minute(clock, caplog):
    outages, started = Outages(FakeStop(clock)), clock.now
    for _ in range(60):
        with outages.retrying():
            raise Unreachable("It is down.")
    assert clock.now - started == 60
    assert caplog.messages == ["It is down. Waiting for it."] * 2


@pytest.mark.parametrize("error", [DiskFault("The disk is full."), ValueError()])
def test_fatal_and_unrelated_errors_are_not_retried(error):
    with pytest.raises(type(error)), Outages().retrying(DiskFault):
        raise error


def test_a_fault_is_reported_for_two_leases(clock):
    recent = RecentFault(Settings(lease_seconds=10))
    with pytest.raises(ServiceFault), recent.recording():
        raise fault_of("database-full")
    clock.now += 19
    assert recent.to_dict() == {"kind": "database-full", "cause": "Cause.", "remedy": "Remedy."}
    clock.now += 2
    assert recent.to_dict() is None


def test_an_unreachable_database_is_not_reported():
    recent = RecentFault(Settings())
    recent.record(fault_of("database-unreachable"))
    assert recent.to_dict() is None


@pytest.mark.parametrize(("kind", "is_cleared"), [("broker-full", True), ("database-full", False)])
def test_a_working_broker_clears_only_a_broker_fault(clock, kind, is_cleared):
    recent = RecentFault(Settings())
    recent.record(fault_of(kind))
    recent.clear_broker_fault()
    assert (recent.to_dict() is None) == is_cleared


def test_the_first_process_creates_the_bank(clock, tmp_path):
    with wait_for_bank(Settings(db=f"sqlite:///{tmp_path}/bank.db"), FakeStop(clock)) as bank:
        assert bank.file.exists()


def test_waiting_for_the_bank_ends_when_the_process_is_told_to_stop(clock, monkeypatch):
    attempts = []

    def fail(url, create):
        attempts.append(url)
        raise fault_of("database-unreachable")

    monkeypatch.setattr("puzzlefarm_workers.retry.open_bank", fail)
    assert wait_for_bank(Settings(), FakeStop(clock, seconds=3)) is None
    assert len(attempts) == 3
