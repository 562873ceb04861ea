"""Builds replies: what a record shows, how long it may be cached, and the one form of every error."""

import json
from collections.abc import Mapping
from hashlib import blake2b

from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response

from puzzlefarm.models import Json
from puzzlefarm.records import Record
from puzzlefarm_monitoring.tokens import Access

JSON = "application/json"
NOT_FOUND = "Not found."
"""The only message for a caller without a token, so that it cannot tell private from missing."""

_PRIVATE_KEYS = frozenset({"solution", "steps", "seed", "share"})
_NOT_CACHED = {"Cache-Control": "private, no-store"}


def shown(record: Record, access: Access) -> Json:
    return {key: value for key, value in record.to_dict().items() if access or key not in _PRIVATE_KEYS}


def private(value: object) -> Response:
    return Response(to_json(value), headers=_NOT_CACHED, media_type=JSON)


class Body:
    """A value as JSON, with its ETag. Bytes are taken to be JSON already."""

    def __init__(self, value: object) -> None:
        self.content = value if isinstance(value, bytes) else to_json(value)
        self.tag = f'"{blake2b(self.content, digest_size=12).hexdigest()}"'


def tagged(request: Request, value: object, seconds: int | None = None) -> Response:
    """Answer a GET, with an ETag. Anyone may cache it for `seconds`, unless the request had credentials."""
    body = value if isinstance(value, Body) else Body(value)
    is_public = seconds is not None and "authorization" not in request.headers
    caching = {"Cache-Control": f"public, max-age={seconds}"} if is_public else _NOT_CACHED
    headers = {"ETag": body.tag, "Vary": "Authorization", **caching}
    known = ",".join(request.headers.getlist("if-none-match"))
    if body.tag in known or known == "*":
        return Response(status_code=304, headers=headers)
    return Response(body.content, headers=headers, media_type=JSON)


def error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """No error is cached, or tomorrow's 404 would outlive midnight."""
    return Response(json.dumps({"message": message}), status, {**(headers or {}), **_NOT_CACHED}, JSON)
