"""Builds the Celery app for a broker's URL, and sends messages. A message holds only ids."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlsplit

from celery import Celery
from kombu import Exchange, Producer, Queue
from kombu.exceptions import OperationalError
from redis import exceptions as redis_errors

from puzzlefarm.errors import BadInput
from puzzlefarm.passwords import without_passwords
from puzzlefarm.settings import IN_MEMORY_BROKER
from puzzlefarm_storage.faults import ServiceFault

PROVE = "puzzlefarm.prove"
PROVE_RULES = "puzzlefarm.prove_rules"
ADMIT = "puzzlefarm.admit"
PING = "puzzlefarm.ping"
"""A task that does nothing. Its arrival shows that messages get through."""

_PROBE_QUEUE = "puzzlefarm.probe"
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs")
_SOCKET_SECONDS = 5
_IDLE_QUEUE_SECONDS = 3600

_CELERY_SETTINGS = {
    "accept_content": ["json"],
    "task_serializer": "json",
    "task_ignore_result": True,
    "task_publish_retry": False,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_channel_error_retry": True,
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    "worker_enable_remote_control": False,
    # The scheduler bounds what it sends to each worker.
    "worker_prefetch_multiplier": 0,
    "worker_proc_alive_timeout": 60,
}

_REDIS_OPTIONS = {
    "socket_timeout": _SOCKET_SECONDS,
    "socket_connect_timeout": _SOCKET_SECONDS,
    "socket_keepalive": True,
    "health_check_interval": _SOCKET_SECONDS,
    # Lost work is sent again when its lease expires, so Redis need not track what was delivered.
    "ack_emulation": False,
    "priority_steps": [0],
    "max_retries": 0,
}


class Message(NamedTuple):
    """A task's name and arguments, addressed to one worker's queue."""

    queue: str
    task: str
    ids: tuple[int, ...]


def task_for(kind: str) -> str:
    """Return the name of the task that does a range of this kind."""
    return f"puzzlefarm.{kind}"


def queue_named(name: str) -> Queue:
    """Describe a worker's own queue, which the broker drops after an hour without use."""
    return Queue(name, Exchange(""), routing_key=name, expires=_IDLE_QUEUE_SECONDS)


def make_app(url: str) -> Celery:
    """Configure a Celery app for Redis or the in-memory broker, without connecting."""
    url = url.strip()
    app = Celery("puzzlefarm", set_as_current=False, fixups=[])
    app.conf.update(_CELERY_SETTINGS)
    if url == IN_MEMORY_BROKER:
        app.conf.update(broker_transport="puzzlefarm_workers.transport.memory:Transport")
        url += "localhost"
    else:
        app.conf.update(broker_transport_options=dict(_REDIS_OPTIONS))
        # By default Celery would accept any certificate.
        parts = _parse_redis_url(url)
        if parts.scheme == "rediss" and "ssl_cert_reqs" not in dict(parse_qsl(parts.query)):
            url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"
    app.conf.update(broker_read_url=url, broker_write_url=url)
    return app


def _parse_redis_url(url: str) -> SplitResult:
    """Split a Redis URL. Raise `BadInput` if it is malformed or has options that are not supported."""
    scheme = re.match(r"([a-z][a-z0-9+.-]{0,30})://", url, re.IGNORECASE)
    if scheme and scheme[1].lower() not in ("redis", "rediss"):
        raise BadInput(
            f"Only Redis over TCP is supported as the broker, not {scheme[1]}://. "
            "Write redis://:PASSWORD@HOST:PORT/0, or rediss:// for TLS."
        )
    # The error never quotes the URL, because any part of a malformed one could be the password.
    try:
        parts = urlsplit(url)
        int(parts.path.strip("/") or 0)
        is_plain = not re.search(r"[\s;#]", url) and (parts.username is None or parts.password is not None)
        if parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0 and is_plain:
            allowed = _TLS_OPTIONS if parts.scheme == "rediss" else ()
            if all(key in allowed for key, _ in parse_qsl(parts.query, keep_blank_values=True)):
                return parts
    except ValueError:
        pass
    raise BadInput(
        "The broker's URL cannot be read. Write redis://:PASSWORD@HOST:PORT/0, or rediss:// with only ssl_ "
        "options, and percent-encode any spaces and punctuation in the password."
    )


class Sender:
    """Sends messages to workers. It raises a broker's errors as `ServiceFault`, and then reconnects."""

    def __init__(self, url: str) -> None:
        self._app = make_app(url)
        self.name = without_passwords(url)
        self._connection = self._app.connection_for_write()

    def check(self) -> None:
        """Raise a `ServiceFault` unless the broker accepts a message. A full one still answers pings."""
        self.send([Message(_PROBE_QUEUE, PING, ())])
        self.purge(_PROBE_QUEUE)

    def send(self, messages: Iterable[Message]) -> None:
        with self._channel() as channel:
            producer = Producer(channel, auto_declare=False)
            for queue, task, ids in messages:
                route: dict[str, Any] = {"queue": queue_named(queue), "producer": producer}
                self._app.send_task(task, ids, ignore_result=True, **route)

    def purge(self, queue: str) -> None:
        """Drop a queue's messages. This is always safe, because the scheduler repeats those that matter."""
        with self._channel() as channel:
            channel.queue_purge(queue)

    @contextmanager
    def _channel(self) -> Iterator[Any]:
        connection = self._connection
        faults: tuple[type[BaseException], ...] = (
            OperationalError,
            *connection.connection_errors,
            *connection.channel_errors,
        )
        try:
            yield connection.default_channel
        except faults as error:
            connection.collect(socket_timeout=0)
            self._connection = self._app.connection_for_write()
            raise self._fault_for(error) from None

    def _fault_for(self, error: BaseException) -> ServiceFault:
        # kombu wraps the client's error, whose class tells what Redis answered.
        while isinstance(error, OperationalError) and error.__cause__:
            error = error.__cause__
        # For a pipeline, the client quotes the whole command before Redis's answer. Keep only the answer.
        detail = without_passwords(str(error).rpartition("caused error: ")[2]).rstrip(".")
        if isinstance(error, redis_errors.OutOfMemoryError):
            cause = f"The broker {self.name} has reached its maxmemory, and takes no messages."
            return ServiceFault("broker-full", cause, "Raise that limit, or delete other programs' keys.")
        if isinstance(error, redis_errors.ResponseError | redis_errors.AuthenticationError):
            return ServiceFault(
                "broker-refuses",
                f"The broker {self.name} refuses a command: {detail}.",
                "Check the password and the database number in --broker, that it is no replica, and that "
                "its ACL allows the keys puzzlefarm.*, _kombu.* and unacked*.",
            )
        cause = f"Cannot reach the broker {self.name}: {detail}."
        return ServiceFault("broker-unreachable", cause, "Check that it runs, and --broker.")


def standing_sender(url: str) -> Sender:
    """Return a sender for a standing farm, whose processes cannot share the in-memory broker."""
    if url.strip() == IN_MEMORY_BROKER:
        raise BadInput(
            "A standing farm needs a broker that its processes share: pass --broker redis://HOST:PORT/0. "
            "On one machine, `puzzlefarm run` needs none."
        )
    return Sender(url)
