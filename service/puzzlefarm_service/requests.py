"""What a program may send: a job, or a player's position."""

from typing import Annotated

from pydantic import Field, ValidationError

from puzzlefarm.conditions import MOST_CONDITIONS
from puzzlefarm.errors import BadInput
from puzzlefarm.models import Json, Model, ModelT, explain
from puzzlefarm.seeds import SEED_LIMIT

_Amount = Annotated[int, Field(ge=1, lt=SEED_LIMIT)]


class JobRequest(Model):
    """The options of `puzzlefarm submit`. Give either `count` or `seeds`."""

    game: str = Field(examples=["seiche"])
    recipe: str = Field(examples=["six-fish"])
    count: _Amount | None = Field(default=None, examples=[5000])
    seeds: str | None = Field(default=None, description="A:B, the seeds from A up to but not including B.")
    set: Json = Field(default_factory=dict, description="Values that vary the recipe, by key.")
    where: list[str] = Field(default_factory=list, max_length=MOST_CONDITIONS)
    priority: Annotated[int, Field(ge=-1000, le=1000)] | None = None
    keep: bool = False
    max_seeds: _Amount | None = None
    max_cpu: Annotated[float, Field(gt=0)] | None = None


class PlayRequest(Model):
    position: Json | None = Field(default=None, description="In the game's keys. The default is the start.")


def parse_body(model: type[ModelT], body: bytes) -> ModelT:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise BadInput(f"In the body, {explain(model, error)}") from None
