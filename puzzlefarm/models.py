"""The base class of every model that reads users' data, and error messages that name the key at fault."""

from collections.abc import Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, PydanticSerializationError, to_json

from puzzlefarm.errors import BadInput, quoted, unknown

Json = dict[str, Any]


class Model(BaseModel):
    """A frozen, strict pydantic model. An unknown key or a value of the wrong type is an error.

    Example:
        >>> class Recipe(Model):
        ...     size: int = 9
        >>> Recipe(size=6).to_dict()
        {'size': 6}
    """

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)

    def to_dict(self) -> Json:
        """Return the model as JSON values, in which tuples have become lists."""
        # This is `model_dump` without the cost of passing on its dozen options for every puzzle.
        values: Json = self.__pydantic_serializer__.to_python(self, mode="json")
        return values


ModelT = TypeVar("ModelT", bound=Model)


def parse(model: type[ModelT], values: object, place: str) -> ModelT:
    """Validate JSON-like values, and return them as an instance of a model.

    Parameters:
        model: The model's class.
        values: Plain values, such as those read from JSON or TOML.
        place: Where the values came from. An error's message starts with it.

    Raises:
        BadInput: The values do not fit the model.

    Example:
        >>> class Recipe(Model):
        ...     size: int
        >>> parse(Recipe, {"sise": 6}, "Recipe 'big'")
        Traceback (most recent call last):
        puzzlefarm.errors.BadInput: Recipe 'big': unknown key 'sise'. Did you mean 'size'?
    """
    try:
        # A strict model accepts a list for a tuple only when it reads JSON.
        return model.model_validate_json(to_json(values))
    except PydanticSerializationError:
        raise BadInput(f"{place}: the value is not plain JSON, or is nested too deeply.") from None
    except ValidationError as error:
        raise BadInput(f"{place}: {explain(model, error)}") from None


def explain(model: type[Model], error: ValidationError) -> str:
    """Describe one fault of the `error` that pydantic raised for `model`. `parse` shows an example.

    An unknown key is reported before any other fault, because it is often a misspelling of a missing one.
    """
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
    """Return the model of the nested table at `path`, which may lead through lists."""
    for step in path:
        field = model.model_fields.get(step) if isinstance(step, str) else None
        kinds = (field.annotation, *get_args(field.annotation)) if field else ()
        model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)), model)
    return model
