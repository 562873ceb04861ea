"""The two tokens that open a server to its operators. They come only from the environment."""

import os
from collections.abc import Mapping
from enum import IntEnum
from hashlib import sha256
from hmac import compare_digest

from puzzlefarm.errors import BadInput

WRITE_VARIABLE = "PUZZLEFARM_TOKEN"
READ_VARIABLE = "PUZZLEFARM_READ_TOKEN"
SHORTEST = 16


class Access(IntEnum):
    """What a caller may do. Each level includes those below it."""

    NONE = 0
    READ = 1
    WRITE = 2


class Tokens:
    """Says what a token opens. It keeps only hashes, so nothing can print a token.

    Raises `BadInput` if a token is too short or cannot be sent in a header, or if the two are the same.
    """

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self._digests: dict[Access, bytes] = {}
        for access, variable in ((Access.READ, READ_VARIABLE), (Access.WRITE, WRITE_VARIABLE)):
            # Compose passes an empty value for a variable that is not set.
            if token := environment.get(variable, "").strip():
                if len(token) < SHORTEST or not (token.isascii() and token.isprintable()):
                    raise BadInput(
                        f"{variable} is too short, or is not plain text. A token needs at least {SHORTEST} "
                        "printable ASCII characters. Make one with `openssl rand -hex 24`."
                    )
                self._digests[access] = _digest(token)
        if len(set(self._digests.values())) < len(self._digests):
            raise BadInput(f"{READ_VARIABLE} is the same as {WRITE_VARIABLE}, so it could change the bank.")

    @property
    def are_set(self) -> bool:
        """Whether there is a token that opens anything."""
        return bool(self._digests)

    @property
    def can_write(self) -> bool:
        return Access.WRITE in self._digests

    @property
    def signing_key(self) -> bytes:
        """A secret that only someone who knows every token can work out."""
        return sha256(b"".join(bytes([access]) + digest for access, digest in self._digests.items())).digest()

    def access_of(self, token: str | bytes) -> Access:
        """Return what `token` opens. The time that this takes says nothing about the real ones."""
        digest = _digest(token)
        opened = [access for access, real in self._digests.items() if compare_digest(digest, real)]
        return max(opened, default=Access.NONE)

    def access_of_header(self, authorization: str | None) -> Access:
        """Return what the value of an `Authorization` header opens."""
        scheme, _, token = (authorization or "").strip().partition(" ")
        return self.access_of(token.strip()) if scheme.lower() == "bearer" else Access.NONE


def _digest(token: str | bytes) -> bytes:
    # Hashes have one length, so comparing them does not give a token's length away.
    return sha256(token if isinstance(token, bytes) else token.encode(errors="surrogatepass")).digest()
