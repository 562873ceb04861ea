"""The settings, and how they are loaded from options, PUZZLEFARM_* variables and puzzlefarm.toml."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, ValidationError, field_validator

from puzzlefarm.catalog import BrokenGame, game_name, load_game
from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.files.toml import read_toml
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, explain, parse
from puzzlefarm.recipes import definitions

FILE_NAME = "puzzlefarm.toml"
IN_MEMORY_BROKER = "memory://"
NEVER = "never"
_FILE_ONLY = {"rules", "recipes"}


class Settings(Model):
    """All the settings. docs/settings.md says what each one does.

    The constructor reads no file and no variable: `load_settings` does. For a bad value it raises pydantic's
    `ValidationError`, which is a `ValueError`.

    Example:
        >>> import puzzlefarm
        >>> settings = Settings(recipes={"sudoku": {"tiny": {"size": 4}}})
        >>> len(puzzlefarm.generate("sudoku", "tiny", seed=1, settings=settings).puzzle["grid"])
        4
    """

    db: str = Field(default="sqlite:///puzzlefarm.db", repr=False)
    broker: str = Field(default=IN_MEMORY_BROKER, repr=False)
    workers: Annotated[int, Field(ge=1, le=1024)] | None = None
    host: str = "127.0.0.1"
    port: int = Field(default=9400, ge=0, le=65535)
    log_format: Literal["text", "json"] = "text"

    serve_port: int = Field(default=8400, ge=0, le=65535)
    open_early: bool = False
    cache_seconds: int = Field(default=60, ge=0, le=86_400)
    cors_origins: list[str] = Field(default_factory=list)
    hint_workers: int = Field(default=2, ge=1, le=1024)
    hint_seconds: float = Field(default=5, gt=0, le=600)

    dry_window: int = Field(default=20_000, ge=1, le=10**9)
    dry_floor: int = Field(default=20, ge=0, le=10_000)
    barren_tries: int = Field(default=20_000, ge=1, le=10**12)

    lease_seconds: float = Field(default=15, ge=1, le=3600)
    seed_timeout: float = Field(default=30, ge=1, le=86_400)
    range_seconds: float = Field(default=1, gt=0, le=60)
    range_seeds: int = Field(default=2000, ge=1, le=20_000)
    ranges_per_core: int = Field(default=2, ge=1, le=100)
    admit_seconds: float = Field(default=3, ge=0, le=60)
    audit_share: float = Field(default=0.01, ge=0, le=1)

    reverify_at: str = "03:00"
    time_zone: str = "UTC"
    reverify_all: bool = False
    hold_back_share: float = Field(default=0.2, ge=0, le=1)

    rules: dict[str, Json] = Field(default_factory=dict)
    recipes: dict[str, dict[str, Json]] = Field(default_factory=dict)

    @field_validator("rules", "recipes")
    @classmethod
    def _by_installed_game(cls, tables: Json) -> Json:
        by_game = {game_name(typed): table for typed, table in tables.items()}
        if len(by_game) < len(tables):
            raise ValueError("two tables name one game")
        return by_game

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _origins(cls, given: object) -> object:
        origins = given.replace(",", " ").split() if isinstance(given, str) else given
        for origin in origins if isinstance(origins, list) else ():
            # A browser sends exactly this form, so any other would silently match nothing.
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9_.:\[\]-]+", str(origin)):
                raise ValueError(
                    f"{quoted(origin)} is neither * nor an origin, which is written in lower case and with "
                    "no path, as in https://example.com"
                )
        return origins

    @field_validator("reverify_at")
    @classmethod
    def _time_of_day(cls, text: str) -> str:
        if text != NEVER and not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?", text):
            raise ValueError(f"{quoted(text)} is neither a time of day, as in 03:00, nor {NEVER!r}")
        return f"0{text}" if text[1] == ":" else text

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise unknown("time zone", name, sorted(available_timezones())) from None
        return name

    @property
    def dry_share(self) -> float:
        """The fraction of seeds that must be banked, or else a job has run dry."""
        return self.dry_floor / self.dry_window

    def rules_of(self, game: AnyGame) -> Model:
        """Return the rule settings of `game`, with defaults for those that are not set.

        Raises:
            BadInput: They do not fit the game's rules model.
        """
        return parse_rules(game, self.rules.get(game.about.name, {}))

    def recipes_of(self, game: AnyGame) -> dict[str, Json]:
        """Return the tables of the user's own recipes for `game` by name, without validating them."""
        return self.recipes.get(game.about.name, {})


def parse_rules(game: AnyGame, values: Json) -> Model:
    rules: Model = parse(game.about.rules, values, f"[rules.{game.about.name}]")
    return rules


def load_settings(path: str | Path | None = None, **options: object) -> Settings:
    """Load the settings. Options override PUZZLEFARM_* variables, which override the file.

    Parameters:
        path: A TOML file. The default is puzzlefarm.toml in the current folder, if it exists.
        options: Settings by name. One whose value is None is ignored.

    Raises:
        BadInput: The file cannot be read, or a setting is unknown or not valid.

    Example:
        >>> load_settings(workers=4).workers
        4
    """
    file = Path(FILE_NAME if path is None else path)
    settings = _read(file) if path is not None or file.exists() else Settings()
    overrides = {key: value for key, value in options.items() if value is not None}
    for key in sorted(Settings.model_fields.keys() - _FILE_ONLY - overrides.keys()):
        variable = f"PUZZLEFARM_{key.upper()}"
        if text := os.environ.get(variable, "").strip():
            try:
                overrides[key] = getattr(Settings.model_validate({key: text}, strict=False), key)
            except ValidationError as error:
                raise BadInput(f"{variable}: {explain(Settings, error)}") from None
    return parse(Settings, settings.to_dict() | overrides, "Options")


def _read(file: Path) -> Settings:
    settings = parse(Settings, read_toml(file), str(file))
    try:
        for name in settings.rules | settings.recipes:
            # A broken game is reported when it is used, and must not stop the other games.
            with suppress(BrokenGame):
                settings.rules_of(load_game(name))
                definitions(load_game(name), settings.recipes.get(name, {}))
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    return settings
