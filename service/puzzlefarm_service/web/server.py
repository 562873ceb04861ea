"""Runs the app in a thread of its own, under uvicorn."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from puzzlefarm_service.web.replies import error

LARGEST_HEAD = 32 * 1024
HEAD_SECONDS = 20.0
_LAST_REQUEST_SECONDS = 3


class _BoundedProtocol(HttpToolsProtocol):
    """Bounds the size and the time of a request's line and headers, which httptools does not."""

    _deadline: asyncio.TimerHandle | None = None
    _unparsed = 0
    """The bytes that have come since a head was complete or a part of a body came. Trailers count too."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), LARGEST_HEAD):
            if not self.transport.is_closing():
                part = data[start : start + LARGEST_HEAD]
                self._unparsed += len(part)
                super().data_received(part)
                if self._unparsed >= LARGEST_HEAD:
                    self._refuse(431, f"A request's line and headers have at most {LARGEST_HEAD:,} bytes.")

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        self._stop_waiting()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._await_head()
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        self._refuse(400, msg)

    def _await_head(self) -> None:
        self._stop_waiting()
        self._deadline = self.loop.call_later(HEAD_SECONDS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def _refuse(self, status: int, message: str) -> None:
        if not self.transport.is_closing():
            reply = error(status, message, {"Connection": "close"})
            lines = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}".encode()]
            self.transport.write(b"\r\n".join([*lines, *map(b": ".join, reply.raw_headers), b"", reply.body]))
            self.transport.close()


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serve until the block ends, and then finish the requests in hand. The thread lives while it serves."""
    # A reply's head and body are written apart, and without this the body would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        http=_BoundedProtocol,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_LAST_REQUEST_SECONDS,
    )
    config.load()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join(2 * _LAST_REQUEST_SECONDS)
