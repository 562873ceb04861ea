"""The read-only web server of `monitor` and `run --port`."""

import logging
import socket
import threading
from collections.abc import Callable
from functools import cache

import uvicorn
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from monitoring import dashboard
from monitoring.metrics import exposition
from puzzlefarm.errors import BadInput, PuzzlefarmError
from puzzlefarm.settings import Settings
from storage.bank import Bank
from storage.schema import open_bank, revision_of

log = logging.getLogger(__name__)

# The page may load only its own files, whatever text finds its way into it.
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'",
    "Cache-Control": "no-store",
}


def bank_opener(url: str) -> Callable[[], Bank]:
    """A database server may come up after the monitor, or get its bank later. A file is there or not."""

    @cache
    def opened() -> Bank:
        return open_bank(url)

    if Bank(url).file:
        opened()
    return opened


def make_site(bank: Callable[[], Bank], settings: Settings) -> Starlette:
    def index(request: Request) -> Response:
        try:
            return HTMLResponse(
                dashboard.dashboard(bank(), settings, request.query_params), headers=_PAGE_HEADERS
            )
        except PuzzlefarmError as error:
            return HTMLResponse(dashboard.unavailable(str(error)), status_code=503, headers=_PAGE_HEADERS)

    def metrics(request: Request) -> Response:
        return Response(exposition(bank(), settings), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    def health(request: Request) -> Response:
        revision_of(bank())
        return PlainTextResponse("ok\n")

    def unavailable(request: Request, error: Exception) -> Response:
        # A scrape that fails is honest. One that answers with zeros would not be.
        return PlainTextResponse(f"{error}\n", status_code=503)

    routes = [Route("/", index), Route("/metrics", metrics), Route("/healthz", health)]
    static = Mount("/static", StaticFiles(directory=dashboard.FILES / "static"))
    return Starlette(routes=[*routes, static], exception_handlers={PuzzlefarmError: unavailable})


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise BadInput(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None
    address = f"[{host}]" if ":" in host else host
    log.info("Serving http://%s:%d/", address, listener.getsockname()[1])
    return listener


def serve_in_background(site: Starlette, listener: socket.socket) -> threading.Thread:
    config = uvicorn.Config(site, log_config=None, access_log=False, lifespan="off", server_header=False)
    config.load()
    thread = threading.Thread(target=uvicorn.Server(config).run, args=([listener],), name="http", daemon=True)
    thread.start()
    return thread
