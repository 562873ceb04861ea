"""Calls the service over HTTP, and runs it in this process."""

import http.client
import json
import socket
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.tokens import Tokens
from puzzlefarm_service.release_clock import ReleaseClock
from puzzlefarm_service.web.app import make_app
from puzzlefarm_service.web.backend import Backend
from puzzlefarm_service.web.server import serving
from tests.shell import PLUGINS

WRITE, READ = "write-0123456789abcdef", "read-0123456789abcdef"
TOKENS = {"PUZZLEFARM_TOKEN": WRITE, "PUZZLEFARM_READ_TOKEN": READ}


class Reply(NamedTuple):
    status: int | None
    headers: dict
    """In lower case, and without the date."""
    body: bytes

    def json(self, status=200):
        assert (self.status, self.headers["content-type"]) == (status, "application/json"), self.body
        return json.loads(self.body)


class Caller:
    def __init__(self, port, token=None):
        self.port, self._token = port, token

    def using(self, token):
        return Caller(self.port, token)

    def send(self, method, path, body=None, **headers):
        """The status is None while nothing listens."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
            reply = connection.getresponse()
            found = {name.lower(): value for name, value in reply.getheaders() if name != "date"}
            return Reply(reply.status, found, reply.read())
        except ConnectionRefusedError:
            return Reply(None, {}, b"")
        finally:
            connection.close()

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, body, **headers):
        return self.send("POST", path, body, **headers)


@contextmanager
def served(bank, db, *names, now=None, tokens=TOKENS, **settings):
    """Gives a caller without a token. `now` stands in for the machine's clock."""
    settings = Settings(db=db, **settings)
    app = make_app(Backend(bank, settings, names, Tokens(tokens), now and ReleaseClock(settings, now)))
    with (
        patch.dict("os.environ", PYTHONPATH=str(PLUGINS)),
        socket.create_server(("127.0.0.1", 0)) as listener,
        serving(app, listener),
    ):
        yield Caller(listener.getsockname()[1])
