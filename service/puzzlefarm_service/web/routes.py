"""The routes. A path's parts are taken as text, so that a malformed one is the same 404 as any other."""

import datetime
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import Depends, FastAPI, HTTPException, Path, Query, Request, Response
from pydantic import WithJsonSchema

from puzzlefarm.conditions import MOST_CONDITIONS
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.models import Json
from puzzlefarm.records import Record
from puzzlefarm.seeds import parse_date
from puzzlefarm_monitoring.tokens import Access
from puzzlefarm_publishing.exports import Selection
from puzzlefarm_service import operate, play
from puzzlefarm_service.playable import Playable
from puzzlefarm_service.requests import JobRequest, PlayRequest
from puzzlefarm_service.web import schemas
from puzzlefarm_service.web.backend import Backend, warm_ups_for
from puzzlefarm_service.web.bodies import read_body
from puzzlefarm_service.web.replies import Body, private, shown, tagged
from puzzlefarm_service.web.schemas import body_of, replies
from puzzlefarm_storage.bank import NotFound

LARGEST_PAGE = 1000
SCHEME = "token"

_NUMBER = "[0-9]{1,18}"
_TOKEN_OPTIONAL: Json = {"security": [{}, {SCHEME: []}]}
_TOKEN_NEEDED: Json = {"security": [{SCHEME: []}]}

Date = Annotated[str, WithJsonSchema({"type": "string", "format": "date"}), Path()]
Number = Annotated[str, WithJsonSchema({"type": "integer", "minimum": 1}), Path()]
Reference = Annotated[str, Path(alias="id", description="A puzzle's id or, with a token, its share code.")]


def add_player_routes(app: FastAPI, backend: Backend) -> None:
    """Add the routes that need no token, though one opens more of them."""
    lookups, seconds = backend.lookups, backend.settings.cache_seconds
    get = partial(app.get, tags=["players"], openapi_extra=_TOKEN_OPTIONAL)
    post = partial(app.post, tags=["players"], openapi_extra=_TOKEN_OPTIONAL | body_of(PlayRequest))
    of_lookups, of_play = (304, 404, 503), (404, 408, 409, 413, 422, 503)

    # Nearly every request is for a public day, and building its body would be half of the work.
    # A collection that changes gets a new copy, and the old one takes its bodies with it.
    public_days: WeakKeyDictionary[Playable, dict[datetime.date, Body]] = WeakKeyDictionary()

    async def day_of(request: Request, name: str, day: datetime.date) -> Body:
        if access := backend.access_of(request):
            return _day_body(day, await lookups.any_daily(name, day), access)
        calendar = lookups.open_collection(name, day)
        bodies = public_days.setdefault(calendar, {})
        if day not in bodies:
            bodies[day] = _day_body(day, calendar.daily(day), access)
        return bodies[day]

    async def played(request: Request, reference: str, call: Callable[[Record, bytes], Json]) -> Json:
        record = await lookups.puzzle(backend.access_of(request), reference)
        body = await read_body(request)
        return await backend.players.run(partial(call, record, body), warm_ups_for([record]))

    # A collection's name may hold a slash.
    @get("/v1/calendars/{name:path}/today", responses=replies(schemas.Day, *of_lookups))
    async def get_today(request: Request, name: str) -> Response:
        """Today's puzzles, in the server's time zone."""
        today = backend.clock.today()
        day = await day_of(request, name, today)
        return tagged(request, day, min(seconds, backend.clock.seconds_left_of(today)))

    @get("/v1/calendars/{name:path}/{date}", responses=replies(schemas.Day, *of_lookups))
    async def get_date(request: Request, name: str, date: Date) -> Response:
        """A date's puzzles. One that is not yet released needs a token."""
        return tagged(request, await day_of(request, name, _date_in(date)), seconds)

    @get("/v1/ladders/{name:path}/{level}", responses=replies(schemas.Record, *of_lookups))
    async def get_level(request: Request, name: str, level: Number) -> Response:
        """A level of a ladder."""
        access = backend.access_of(request)
        return tagged(request, shown(await lookups.level(access, name, _number_in(level)), access), seconds)

    @get("/v1/puzzles/{id}", responses=replies(schemas.Record, *of_lookups))
    async def get_puzzle(request: Request, reference: Reference) -> Response:
        """A released puzzle or, with a token, any sound one."""
        access = backend.access_of(request)
        return tagged(request, shown(await lookups.puzzle(access, reference), access), seconds)

    @post("/v1/puzzles/{id}/hint", responses=replies(schemas.Hint, *of_play))
    async def get_hint(request: Request, reference: Reference) -> Response:
        """The next step from a player's position."""
        return private(await played(request, reference, play.hint))

    @post("/v1/puzzles/{id}/check", responses=replies(schemas.Check, *of_play))
    async def check_position(request: Request, reference: Reference) -> Response:
        """Whether a position finishes the puzzle, and the cells that are wrong in it."""
        return private(await played(request, reference, play.check))

    @app.get("/healthz", responses=replies(schemas.Health))
    async def get_health() -> Response:
        """It is 200 with the database down too, since players are still served."""
        return private({"database": "up" if backend.mirror.is_current else "down"})


def add_token_routes(app: FastAPI, backend: Backend) -> None:
    """Add the routes that need a token. It is checked before anything else in the request."""
    lookups = backend.lookups

    async def may_read(request: Request) -> None:
        if not backend.access_of(request):
            message = "This needs a token. Send it as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    needs_token = [Depends(may_read)]
    get = partial(app.get, tags=["operators"], openapi_extra=_TOKEN_NEEDED, dependencies=needs_token)

    @get("/v1/puzzles", responses=replies(schemas.Stock, 304, 401, 422, 503))
    async def list_stock(
        request: Request,
        where: Annotated[list[str], Query(default_factory=list, max_length=MOST_CONDITIONS)],
        game: str = "",
        recipe: str = "",
        unused: bool = False,
        limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = 100,
        after: Annotated[str, Query(pattern=f"^({_NUMBER})?$", description="The last page's `next`.")] = "",
    ) -> Response:
        """A page of stock, in the order of admission. With a rare filter it may be short, or even empty."""
        conditions = list(filter(None, where))
        selection = Selection(game or None, recipe or None, where=conditions, unused=unused, limit=limit)
        call = partial(operate.list_stock, backend.settings, selection, int(after or 0))
        return tagged(request, await lookups.run_in(backend.operators, call))

    @get("/v1/jobs", responses=replies(schemas.Jobs, 304, 401, 503))
    async def list_jobs(request: Request) -> Response:
        """The reports of all jobs, oldest first."""
        return tagged(request, {"jobs": await lookups.read(lambda client: client.jobs())})

    @get("/v1/jobs/{job}", responses=replies(schemas.JobReport, 304, 401, 404, 503))
    async def get_job(request: Request, job: Number) -> Response:
        """One job's report."""
        return tagged(request, await lookups.read(lambda client: client.job(_number_in(job))))

    @app.post(
        "/v1/jobs",
        tags=["operators"],
        openapi_extra=_TOKEN_NEEDED | body_of(JobRequest),
        dependencies=needs_token,
        responses=replies(schemas.JobReport, 401, 403, 408, 413, 422, 503),
    )
    async def submit_job(request: Request) -> Response:
        """Queue a job. Repeating a request continues the same job."""
        if backend.access_of(request) < Access.WRITE:
            raise HTTPException(403, "This token may only read.")
        body = await read_body(request)
        return private(
            await lookups.run_in(backend.operators, partial(operate.submit, backend.settings, body))
        )


def _day_body(day: datetime.date, records: list[Record], access: Access) -> Body:
    return Body({"date": day.isoformat(), "puzzles": [shown(record, access) for record in records]})


def _date_in(text: str) -> datetime.date:
    try:
        return parse_date(text)
    except BadInput as error:
        raise NotFound(str(error)) from None


def _number_in(text: str) -> int:
    if not re.fullmatch(_NUMBER, text):
        raise NotFound(f"Nothing has the number {quoted(text)}.")
    return int(text)
