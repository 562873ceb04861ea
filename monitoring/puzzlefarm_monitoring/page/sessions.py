"""Says who may see and change what on the page: by a bearer token, or by a cookie that a sign-in sets."""

import secrets
from typing import NamedTuple

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import Request
from starlette.responses import Response

from puzzlefarm_monitoring.tokens import Access, Tokens

_COOKIE = "puzzlefarm_session"
_SESSION_SECONDS = 12 * 3600


class Visitor(NamedTuple):
    access: Access
    form_key: str | None = None
    """What a form must send back to show that it came from this page. Only a cookie's session has one."""


class Sessions:
    """The cookie is signed with a key that comes from the tokens, so changing one ends every session."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._signer = URLSafeTimedSerializer(tokens.signing_key, salt="page")

    def visitor_of(self, request: Request) -> Visitor:
        if not self.tokens.are_set:
            return Visitor(Access.READ)
        if access := self.tokens.access_of_header(request.headers.get("Authorization")):
            return Visitor(access)
        try:
            access, form_key = self._signer.loads(request.cookies.get(_COOKIE, ""), max_age=_SESSION_SECONDS)
        except (BadData, UnicodeError):
            return Visitor(Access.NONE)
        return Visitor(Access(access), form_key)

    def begin(self, request: Request, response: Response, access: Access) -> None:
        is_secure = "https" in (request.url.scheme, request.headers.get("X-Forwarded-Proto"))
        value = self._signer.dumps([access.value, secrets.token_urlsafe()])
        # "Lax" sends it with a link that someone has shared, but not with another site's form.
        response.set_cookie(_COOKIE, value, _SESSION_SECONDS, secure=is_secure, httponly=True, samesite="lax")

    def end(self, response: Response) -> None:
        response.delete_cookie(_COOKIE)


def is_forged(request: Request, visitor: Visitor, form_key: str) -> bool:
    """Return whether a form may have been sent by another site's page, with the visitor's cookie."""
    has_wrong_key = visitor.form_key and not secrets.compare_digest(
        form_key.encode(), visitor.form_key.encode()
    )
    return bool(has_wrong_key) or is_from_another_site(request)


def is_from_another_site(request: Request) -> bool:
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
