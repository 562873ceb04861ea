"""The calls that need both a game's kernels and the bank. They run in a pool's process."""

from collections.abc import Callable
from typing import TypeVar

from pydantic_core import to_json

from puzzlefarm.errors import Unreachable
from puzzlefarm.models import Json
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.exports import Selection
from puzzlefarm_service.client import BankClient, open_bank
from puzzlefarm_service.requests import JobRequest, parse_body

ResultT = TypeVar("ResultT")

_SEARCH_SECONDS = 1

_client: BankClient | None = None


def warm_up(settings: Settings) -> None:
    list_stock(settings, Selection(limit=1), 0)


def list_stock(settings: Settings, selection: Selection, after: int) -> bytes:
    """Return a page as JSON text, which is quicker to send to the server's process than its values."""
    records, cursor = _with_client(settings, lambda client: client.page(selection, after, _SEARCH_SECONDS))
    return to_json(
        {"puzzles": [one.to_dict() for one in records], "next": None if cursor is None else str(cursor)}
    )


def submit(settings: Settings, body: bytes) -> Json:
    job = parse_body(JobRequest, body)
    return _with_client(settings, lambda client: client.submit(**job.to_dict()))


def _with_client(settings: Settings, call: Callable[[BankClient], ResultT]) -> ResultT:
    global _client
    _client = _client or open_bank(settings=settings)
    try:
        return call(_client)
    except Unreachable:
        # The connection may have been lost long ago, while it was idle. Both calls are safe to repeat.
        return call(_client)
