import json

import pytest

from puzzlefarm import BadInput
from puzzlefarm.settings import IN_MEMORY_BROKER
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_workers.transport.broker import ADMIT, Message, Sender, make_app, standing_sender
from tests.servers import PASSWORD


def fault_from(sender):
    with pytest.raises(ServiceFault) as raised:
        sender.check()
    assert PASSWORD not in str(raised.value)
    return raised.value


@pytest.mark.parametrize(
    ("url", "used"),
    [
        (" redis://:a%20b@host:6380/2\n", "redis://:a%20b@host:6380/2"),
        ("rediss://host", "rediss://host?ssl_cert_reqs=required"),
        ("rediss://host?ssl_ca_certs=ca.pem", "rediss://host?ssl_ca_certs=ca.pem&ssl_cert_reqs=required"),
        ("rediss://:ssl_cert_reqs@host", "rediss://:ssl_cert_reqs@host?ssl_cert_reqs=required"),
        ("rediss://host?ssl_cert_reqs=none", "rediss://host?ssl_cert_reqs=none"),
    ],
)
def test_a_url_is_trimmed_and_tls_checks_certificates_by_default(url, used):
    conf = make_app(url).conf
    assert conf.broker_read_url == conf.broker_write_url == used


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("amqp://me:hunter2@host", "not amqp://"),
        ("redis+socket://:hunter2@/redis.sock", "Only Redis over TCP"),
        (":hunter2@host:6379", "cannot be read"),
        ("redis://hunter2@host", "cannot be read"),
        ("redis://:hunter2 x@host", "cannot be read"),
        ("redis://:hunter2#x@host", "cannot be read"),
        ("redis://:hunter2@host:0", "cannot be read"),
        ("redis://:hunter2@host:port", "cannot be read"),
        ("redis://:hunter2@host/first", "cannot be read"),
        ("redis://:hunter2@host?ssl_cert_reqs=none", "cannot be read"),
        ("rediss://:hunter2@host?db=1", "cannot be read"),
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(url, cause):
    with pytest.raises(BadInput, match=cause) as raised:
        make_app(url)
    assert "hunter2" not in str(raised.value)


def test_a_standing_farm_refuses_the_in_memory_broker():
    with pytest.raises(BadInput, match="needs a broker that its processes share"):
        standing_sender(IN_MEMORY_BROKER)


def test_a_message_waits_in_its_queue_until_that_is_purged(redis):
    sender, client = Sender(redis.url), redis.client()
    sender.send([Message("puzzlefarm.a", ADMIT, (7,)), Message("puzzlefarm.b", ADMIT, (8,))])
    sender.purge("puzzlefarm.b")
    sender.check()
    assert client.keys("puzzlefarm.*") == [b"puzzlefarm.a"]
    headers = json.loads(client.lpop("puzzlefarm.a"))["headers"]
    assert (headers["task"], headers["argsrepr"]) == (ADMIT, "(7,)")


def test_a_full_broker_is_named_as_full(redis):
    redis.client().config_set("maxmemory", 1)
    fault = fault_from(Sender(redis.url))
    assert (fault.kind, "maxmemory" in fault.cause) == ("broker-full", True)


@pytest.mark.parametrize(("right", "wrong"), [(PASSWORD, f"{PASSWORD}x"), ("/0", "/99")])
def test_a_wrong_password_or_database_number_is_a_refusal(redis, right, wrong):
    fault = fault_from(Sender(redis.url.replace(right, wrong)))
    assert fault.kind == "broker-refuses"
    assert "Check the password and the database number" in fault.remedy


def test_a_sender_reports_a_lost_broker_and_recovers_when_it_returns(redis):
    sender = Sender(redis.url)
    sender.check()
    redis.stop()
    fault = fault_from(sender)
    assert (fault.kind, f"127.0.0.1:{redis.port}" in fault.cause) == ("broker-unreachable", True)
    redis.start()
    sender.send([Message("puzzlefarm.a", ADMIT, (7,))])
    assert redis.client().llen("puzzlefarm.a") == 1
