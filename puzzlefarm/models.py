"""The base of every model that reads users' data, and errors that name the key at fault."""

from collections.abc import Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, PydanticSerializationError, to_json

from puzzlefarm.errors import BadInput, quoted, unknown

Json = dict[str, Any]


class Model(BaseModel):
    """Immutable and strict: an unknown key or a value of another type is an error, never a guess."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)

    def to_dict(self) -> Json:
        # As `model_dump` does, without passing on its dozen options for every puzzle.
        values: Json = self.__pydantic_serializer__.to_python(self, mode="json")
        return values


ModelT = TypeVar("ModelT", bound=Model)


def parse(model: type[ModelT], values: object, place: str) -> ModelT:
    """Read JSON-like `values` as a `model`. An error starts with `place`, such as "Recipe 'big'"."""
    try:
        # As JSON, since strict models take a list for a tuple only there.
        return model.model_validate_json(to_json(values))
    except PydanticSerializationError:
        raise BadInput(f"{place}: the value is not plain JSON, or is nested too deeply.") from None
    except ValidationError as error:
        raise BadInput(f"{place}: {explain(model, error)}") from None


def explain(model: type[Model], error: ValidationError) -> str:
    """One sentence on the fault. An unknown key comes first, as it often explains a missing one."""
    faults = error.errors(include_url=False)
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    key = _key_of(fault)
    if fault["type"] == "extra_forbidden":
        within = f"in {key.rpartition('.')[0]}, " * (len(fault["loc"]) > 1)
        return within + str(
            unknown("key", str(fault["loc"][-1]), _model_at(model, fault["loc"][:-1]).model_fields)
        ).replace("Unknown", "unknown", 1)
    if fault["type"] == "missing":
        return f"{key} is missing."
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"]).rstrip(".")
        return (f"{key}: {cause}" if key else cause) + "." * (not cause.endswith("?"))
    wanted = fault["msg"].removeprefix("Input ")
    if wanted == fault["msg"]:
        return f"{key or 'the value'}: {wanted[0].lower()}{wanted[1:]}."
    return f"{key or 'the value'} {wanted}, not {quoted(fault['input'])}."


def _key_of(fault: ErrorDetails) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    return "".join(steps).removeprefix(".")


def _model_at(model: type[Model], path: Sequence[int | str]) -> type[Model]:
    """The model of a table within another, or of the tables in one of its lists."""
    for step in path:
        field = model.model_fields.get(step) if isinstance(step, str) else None
        kinds = (field.annotation, *get_args(field.annotation)) if field else ()
        model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)), model)
    return model
