"""The page's routes, and the sign-in that guards them once a token is set."""

from base64 import b64encode
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, quote

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.page import board, board_lists, edits, puzzle_page
from puzzlefarm_monitoring.page.dashboard import dashboard_context
from puzzlefarm_monitoring.page.sessions import Sessions, is_forged, is_from_another_site
from puzzlefarm_monitoring.page.templating import FILES, render
from puzzlefarm_monitoring.tokens import WRITE_VARIABLE, Access, Tokens
from puzzlefarm_storage.bank import Bank, NotFound
from puzzlefarm_storage.queries.references import stored_record

Endpoint = Callable[[Request], Awaitable[Response]]

# The page may load only its own files, whatever text finds its way into it.
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'"
_UNFRAMED = "; frame-ancestors 'none'"
HEADERS = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
_MOST_BODY_BYTES = 100_000
_STATUSES = ((NotFound, 404), (BadInput, 400), (AnswerIsNo, 409), (PuzzlefarmError, 503))


class Page:
    def __init__(self, bank: Callable[[], Bank], settings: Settings, tokens: Tokens) -> None:
        self._bank, self._settings, self._sessions = bank, settings, Sessions(tokens)
        self._files = StaticFiles(directory=FILES / "static")
        self._style = (FILES / "static/page.css").read_text(encoding="utf-8")

    def routes(self) -> list[Route]:
        return [
            self.route("/puzzles/{reference}", self._puzzle),
            self.route("/puzzles/{reference}/{view}", self._board),
            self.route("/collection", self._collection),
            self.route("/reverification", self._reverification),
            self.route("/edit", self._edit, Access.WRITE),
            self.route("/sign-out", self._sign_out),
            self.route("/static/{path:path}", self._static),
        ]

    def route(self, path: str, endpoint: Endpoint, needs: Access = Access.READ) -> Route:
        """Guard an endpoint. Without access it shows the sign-in, whose form posts to the same address."""

        async def guarded(request: Request) -> Response:
            visitor = request.state.visitor = self._sessions.visitor_of(request)
            form = request.state.form = await _form_of(request)
            if "token" in form and self._sessions.tokens.are_set:
                return self._sign_in(request, form["token"], needs)
            if visitor.access < needs:
                return self._ask_for_token(request, needs)
            if request.method == "POST" and is_forged(request, visitor, form.get("form_key", "")):
                return self._message(request, 403, "That form did not come from this page. Load it again.")
            return await endpoint(request)

        return Route(path, guarded, methods=["GET", "POST"])

    async def dashboard(self, request: Request) -> Response:
        query = {**request.query_params, "where": ", ".join(request.query_params.getlist("where"))}
        return await self._show(
            request, "dashboard", lambda bank: dashboard_context(bank, self._settings, query)
        )

    async def _puzzle(self, request: Request) -> Response:
        reference = request.path_params["reference"]
        return await self._show(request, "puzzle", lambda bank: puzzle_page.puzzle_context(bank, reference))

    async def _board(self, request: Request) -> Response:
        reference, view = request.path_params["reference"], request.path_params["view"]

        def respond() -> Response:
            try:
                record = stored_record(self._bank(), reference)
                return JSONResponse(board.reply(record, view, request.state.form), 200, HEADERS)
            except PuzzlefarmError as error:
                # A message may quote half of a surrogate pair, which UTF-8 cannot hold.
                cause = str(error).encode(errors="replace").decode()
                return JSONResponse({"error": cause}, _status_of(error), HEADERS)

        return await run_in_threadpool(respond)

    async def _collection(self, request: Request) -> Response:
        arguments = self._settings, request.query_params
        return await self._show(
            request, "collection", lambda bank: board_lists.collection_context(bank, *arguments)
        )

    async def _reverification(self, request: Request) -> Response:
        query = request.query_params
        return await self._show(request, "hits", lambda bank: board_lists.reverification_context(bank, query))

    async def _edit(self, request: Request) -> Response:
        arguments = self._settings, request.query_params, request.state.form.get("preview")
        response = await self._show(request, "edit", lambda bank: edits.edit_context(bank, *arguments))
        # In a frame, another site could lure a click onto the button that confirms.
        response.headers["Content-Security-Policy"] += _UNFRAMED
        return response

    async def _sign_out(self, request: Request) -> Response:
        response = RedirectResponse("./", 303, HEADERS)
        if request.method == "POST":
            self._sessions.end(response)
        return response

    async def _static(self, request: Request) -> Response:
        return await self._files.get_response(request.path_params["path"], request.scope)

    async def _show(
        self, request: Request, template: str, context: Callable[[Bank], dict[str, Any]]
    ) -> Response:
        def respond() -> Response:
            try:
                bank = self._bank()
            except PuzzlefarmError as error:
                return self._message(request, 503, str(error))
            try:
                return self._html(request, template, 200, context(bank))
            except PuzzlefarmError as error:
                return self._message(request, _status_of(error), str(error))

        return await run_in_threadpool(respond)

    def _message(self, request: Request, status: int, cause: str) -> Response:
        return self._html(request, "message", status, {"status": status, "cause": cause})

    def _html(self, request: Request, template: str, status: int, context: dict[str, Any]) -> Response:
        visitor = request.state.visitor
        shared = {
            # Links are relative, so that the page works under any prefix of a proxy.
            "root": "../" * (request.scope["path"].count("/") - 1) or "./",
            "form_key": visitor.form_key,
            "offers_edits": self._sessions.tokens.can_write,
        }
        return HTMLResponse(render(f"{template}.html", shared | context), status, HEADERS)

    def _ask_for_token(self, request: Request, needs: Access, complaint: str = "") -> Response:
        if needs == Access.WRITE and not self._sessions.tokens.can_write:
            return self._message(
                request, 403, f"This page is read-only. To edit, start it with {WRITE_VARIABLE}."
            )
        status = 403 if request.state.visitor.access else 401
        context = {"style": self._style, "is_for_editing": needs == Access.WRITE, "complaint": complaint}
        response = self._html(request, "sign_in", status, context)
        # The style sheet needs a sign-in too, so this page carries a copy.
        style = b64encode(sha256(self._style.encode()).digest()).decode()
        response.headers["Content-Security-Policy"] += (
            f"{_UNFRAMED}; img-src data:; style-src 'sha256-{style}'"
        )
        response.headers["WWW-Authenticate"] = "Bearer"
        return response

    def _sign_in(self, request: Request, token: str, needs: Access) -> Response:
        access = self._sessions.tokens.access_of(token.strip())
        if access < needs or is_from_another_site(request):
            return self._ask_for_token(request, needs, "That token does not open this.")
        address = f"./{quote(request.scope['path'].rpartition('/')[2], safe=':')}"
        query = request.scope["query_string"].decode("latin-1")
        response = RedirectResponse(f"{address}?{query}" if query else address, 303, HEADERS)
        self._sessions.begin(request, response, access)
        return response


def _status_of(error: PuzzlefarmError) -> int:
    return next(status for kind, status in _STATUSES if isinstance(error, kind))


async def _form_of(request: Request) -> dict[str, str]:
    if request.method != "POST":
        return {}
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MOST_BODY_BYTES:
            raise HTTPException(413, f"A form has at most {_MOST_BODY_BYTES:,} bytes.")
    return dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
