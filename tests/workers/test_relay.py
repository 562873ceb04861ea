import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.puzzles import pages_of
from puzzlefarm_workers.relay import Relay

calls = {"now": 0, "most": 0}


def first_page(bank):
    return next(pages_of(bank, ["seed"]))


def fail(bank, error):
    raise error


def count_overlaps(bank):
    calls["now"] += 1
    threading.Event().wait(0.02)
    calls["most"] = max(calls["most"], calls["now"])
    calls["now"] -= 1


def relay_for(bank, cores=1):
    relay = Relay(bank, cores)
    relay.start()
    return relay


def test_a_call_returns_its_rows(farm):
    farm.run(count=3)
    assert [row.seed for row in relay_for(farm.bank).connect().call(first_page)] == [0, 1, 2]


def test_a_fault_arrives_as_itself_and_any_other_error_by_name(bank):
    relayed = relay_for(bank).connect()
    with pytest.raises(ServiceFault) as raised:
        relayed.call(fail, ServiceFault("database-full", "It is full.", "Free some space."))
    assert raised.value.kind == "database-full"
    with pytest.raises(RuntimeError, match="KeyError"):
        relayed.call(fail, error=KeyError("gone"))


@pytest.mark.parametrize(("cores", "connections"), [(64, 1), (65, 2)])
def test_children_take_turns_at_the_connections(bank, cores, connections):
    relay, calls["most"] = relay_for(bank, cores), 0
    with ThreadPoolExecutor(6) as children:
        list(children.map(lambda _: relay.connect().call(count_overlaps), range(12)))
    assert calls["most"] == connections


def test_half_a_message_from_a_dead_child_harms_no_other(farm):
    farm.run(count=1)
    relay = relay_for(farm.bank)
    with relay.connect()._main as doomed:
        os.write(doomed.fileno(), (1000).to_bytes(4) + b"half")
    assert len(relay.connect().call(first_page)) == 1
