"""The web server of `monitor` and `run --port`."""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from math import inf

import uvicorn
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from puzzlefarm.errors import BadInput, PuzzlefarmError
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_monitoring.page.routes import HEADERS, Page
from puzzlefarm_monitoring.tokens import Tokens
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.schema import open_bank, revision_of

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.05
_LOADING_SECONDS = 1
_LAST_PAGE_SECONDS = 10


class RunState:
    """Tells the server of `run` whether the run has ended, and records when it last served the page."""

    def __init__(self) -> None:
        self.has_ended = False
        self.page_served_at = -inf


def bank_opener(url: str) -> Callable[[], Bank]:
    """Return a function that opens the bank on first use, and then reuses it.

    A database server may start after the monitor, or get its bank later. A SQLite file is opened at once, so
    that a wrong path fails early.
    """

    @cache
    def opened() -> Bank:
        return open_bank(url)

    if Bank(url).file:
        opened()
    return opened


def make_site(bank: Callable[[], Bank], settings: Settings, run: RunState | None = None) -> Starlette:
    """Build the app that serves the page, `/metrics` and `/healthz`. Only those two never need a token."""
    page = Page(bank, settings, Tokens())

    async def index(request: Request) -> Response:
        response = await page.dashboard(request)
        if run:
            run.page_served_at = time.monotonic()
        return response

    async def result(request: Request) -> Response:
        """Wait until the run ends, then send the final page. Without a run, answer 204 at once.

        An open page long-polls this route, so it gets the result even in a hidden tab.
        """
        while run and not await request.is_disconnected():
            if run.has_ended:
                return await page.dashboard(request)
            await asyncio.sleep(_POLL_SECONDS)
        return Response(status_code=204, headers=HEADERS)

    def metrics(request: Request) -> Response:
        return Response(exposition(bank(), settings), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    def health(request: Request) -> Response:
        revision_of(bank())
        return PlainTextResponse("ok\n")

    def unavailable(request: Request, error: Exception) -> Response:
        # Fail the scrape, because zeros would be mistaken for real values.
        return PlainTextResponse(f"{error}\n", status_code=503)

    routes = [
        page.route("/", index),
        page.route("/result", result),
        *page.routes(),
        Route("/metrics", metrics),
        Route("/healthz", health),
    ]
    return Starlette(routes=routes, exception_handlers={PuzzlefarmError: unavailable})


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket and log its address. Raise `BadInput` if that fails."""
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise BadInput(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None
    address = f"[{host}]" if ":" in host else host
    log.info("Serving http://%s:%d/", address, listener.getsockname()[1])
    return listener


def serve_in_background(site: Starlette, listener: socket.socket) -> tuple[uvicorn.Server, threading.Thread]:
    config = uvicorn.Config(site, log_config=None, access_log=False, lifespan="off", server_header=False)
    config.load()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    return server, thread


@contextmanager
def serving_a_run(bank: Bank, settings: Settings, listener: socket.socket) -> Iterator[None]:
    """Serve while the run lasts, then send its result to the pages that are open."""
    run = RunState()
    server, thread = serve_in_background(make_site(lambda: bank, settings, run), listener)
    try:
        yield
    finally:
        run.has_ended = True
        # A page that has only just loaded may not have asked for the result yet.
        time.sleep(max(0, run.page_served_at + _LOADING_SECONDS - time.monotonic()))
        # The server finishes the requests that it has before its thread ends.
        server.should_exit = True
        thread.join(_LAST_PAGE_SECONDS)
