"""Reads a request's body, within bounds of size and time. A pool's process parses it."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

LARGEST_BODY = 256 * 1024
_SECONDS = 10


async def read_body(request: Request) -> bytes:
    too_large = HTTPException(413, f"A body has at most {LARGEST_BODY:,} bytes.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"The body must arrive within {_SECONDS} seconds.") from None
    return bytes(body)
