"""Builds the FastAPI app: its routes, its errors, CORS and the OpenAPI document."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from puzzlefarm import __version__
from puzzlefarm.errors import AnswerIsNo, PuzzlefarmError, Unreachable
from puzzlefarm_service.web.backend import Backend
from puzzlefarm_service.web.replies import NOT_FOUND, error
from puzzlefarm_service.web.routes import SCHEME, add_player_routes, add_token_routes
from puzzlefarm_storage.bank import NotFound

_RETRY_SECONDS = 2


def make_app(backend: Backend) -> ASGIApp:
    app = FastAPI(
        title="Puzzlefarm",
        version=__version__,
        lifespan=lambda _: backend.running(),
        # These pages would load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    add_player_routes(app, backend)
    add_token_routes(app, backend)
    app.openapi()["components"]["securitySchemes"] = {SCHEME: {"type": "http", "scheme": "bearer"}}

    async def refuse(request: Request, fault: Exception) -> Response:
        match fault:
            case NotFound():
                return error(404, str(fault) if backend.access_of(request) else NOT_FOUND)
            case Unreachable():
                return error(503, str(fault), {"Retry-After": str(_RETRY_SECONDS)})
            case PuzzlefarmError():
                return error(409 if isinstance(fault, AnswerIsNo) else 422, str(fault))
            case RequestValidationError():
                first = fault.errors()[0]
                return error(422, f"{first['loc'][-1]}: {first['msg']}.")
            case HTTPException(status_code=404):
                return error(404, NOT_FOUND)
            case HTTPException(status_code=405):
                return error(405, "The route does not take this method.", {"Allow": _allowed(app, request)})
            case HTTPException():
                return error(fault.status_code, fault.detail, fault.headers)
        return error(500, "This is a fault in the server or in a game. Its log has the cause.")

    for kind in (PuzzlefarmError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, refuse)

    async def with_head(scope: Scope, receive: Receive, send: Send) -> None:
        # Answer HEAD as GET. uvicorn keeps the original scope, so it still leaves out the body.
        await app({**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope, receive, send)

    if not backend.settings.cors_origins:
        return with_head
    return _Cors(
        with_head,
        allow_origins=backend.settings.cors_origins,
        allow_methods=["GET", "HEAD", "POST"],
        allow_headers=["Authorization", "If-None-Match"],
        expose_headers=["ETag", "Retry-After"],
    )


def _allowed(app: FastAPI, request: Request) -> str:
    """List the methods of every route with this path. Starlette would list only those of the first."""
    routes = [route for route in app.routes if route.matches(request.scope)[0] != Match.NONE]
    return ", ".join(sorted({method for route in routes for method in getattr(route, "methods", ())}))


class _Cors(CORSMiddleware):
    """Refuses in JSON, as the routes do."""

    def preflight_response(self, request_headers: Headers) -> Response:
        reply = super().preflight_response(request_headers)
        return reply if reply.status_code == 200 else error(400, f"{bytes(reply.body).decode()}.")
