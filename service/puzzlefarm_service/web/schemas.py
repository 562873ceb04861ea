"""The shapes of bodies and replies, for the OpenAPI document. Replies are built as plain JSON values."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from puzzlefarm.models import Json, Model

Cell = Annotated[list[int], Field(min_length=2, max_length=2, description="[row, column], from 0.")]

_WITH_A_TOKEN = "Only with a token."


class _MayGrow(BaseModel):
    model_config = ConfigDict(extra="allow")


class Error(_MayGrow):
    message: str


class Record(_MayGrow):
    """A puzzle. Each game's page in the manual gives the keys of `puzzle`, `solution` and `grade`."""

    id: str
    game: str
    recipe: str
    puzzle: Json
    grade: Json
    solution: Json | None = Field(default=None, description=_WITH_A_TOKEN)
    seed: int | None = Field(default=None, description=_WITH_A_TOKEN)
    share: str | None = Field(default=None, description=_WITH_A_TOKEN)
    lesson: str | None = None
    date: str | None = None
    skip: int | None = None
    level: int | None = None
    chapter: str | None = None


class Day(_MayGrow):
    date: str = Field(json_schema_extra={"format": "date"})
    puzzles: list[Record] = Field(description="In the calendar's order, without any that are quarantined.")


class Stock(_MayGrow):
    puzzles: list[Record]
    next: str | None = Field(description="The `after` of the next page. Only null means that there is none.")


class Hint(_MayGrow):
    rule: str
    text: str
    cells: list[Cell]


class Check(_MayGrow):
    solved: bool
    mistakes: list[Cell]


class JobReport(_MayGrow):
    """A job, as `puzzlefarm submit --json` reports it. The manual lists its other keys."""

    job: int
    game: str
    recipe: str
    state: str
    reason: str | None
    quota: Json
    keep: bool
    priority: int
    live: int
    seeds: int
    tries: int
    outcomes: dict[str, int]
    cpu_seconds: float
    seconds_left: float | None


class Jobs(_MayGrow):
    jobs: list[JobReport]


class Health(_MayGrow):
    database: Literal["up", "down"]


_MEANINGS = {
    401: "It needs a token.",
    403: "The token may only read.",
    404: "It does not exist, is quarantined, or needs a token.",
    408: "The body came too slowly.",
    409: "The game has no answer for this position.",
    413: "The body is too large.",
    422: "A value is not valid.",
    503: "The server is busy, or it needs the database and that is down. See Retry-After.",
}


def replies(model: type[BaseModel], *statuses: int) -> dict[int | str, dict[str, Any]]:
    """Describe a route's replies. The default one keeps FastAPI from adding a 422 in its own shape."""
    described: dict[int | str, dict[str, Any]] = {200: {"model": model}}
    for status in statuses:
        is_unchanged = status == 304
        described[status] = (
            {"description": "It has the ETag in If-None-Match."}
            if is_unchanged
            else {"model": Error, "description": _MEANINGS[status]}
        )
    return described | {
        "default": {"model": Error, "description": "The request is not valid HTTP, or the like."}
    }


def body_of(model: type[Model]) -> Json:
    """Describe a body that the route reads by itself, so that access is checked first."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
