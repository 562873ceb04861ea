"""A ladder's plan: its chapters, as a user or a game writes them in TOML."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.files.toml import read_toml
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model, parse
from puzzlefarm.source import KIT, PLAN_FILE
from puzzlefarm_publishing.names import valid_name
from puzzlefarm_storage.queries.collections import Bounds, bounds_of

MOST_LEVELS = 5000
_LEVELS_WITHOUT_A_PLAN = 20
_BUILT_IN_GAMES = KIT.parent / "games"


def _as_tuple(value: object) -> object:
    return (value,) if isinstance(value, str) else tuple(value) if isinstance(value, list) else value


class Chapter(Model):
    """A run of levels that share their recipes and their bounds on the score."""

    name: Annotated[str, AfterValidator(valid_name)]
    length: Annotated[int, Field(ge=1, le=MOST_LEVELS)]
    recipes: Annotated[tuple[str, ...], BeforeValidator(_as_tuple), Field(min_length=1, max_length=50)]
    min_score: float | None = None
    max_score: float | None = None
    in_order: bool = False
    """If true, the recipes come one after another in equal shares. Otherwise they are mixed."""

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.min_score, self.max_score)

    def recipes_at(self, index: int) -> tuple[str, ...]:
        """Return the recipes that may fill the chapter's level at `index`, counting from 0."""
        if not self.in_order:
            return self.recipes
        return (self.recipes[min(index, self.length - 1) * len(self.recipes) // self.length],)

    @model_validator(mode="after")
    def _check_chapter(self) -> Self:
        least, most = self.bounds
        if least > most or (least == most and self.length > 1):
            raise ValueError(
                f"{quoted(self.name)} must end harder than it starts, so max_score must be above min_score"
            )
        if self.in_order and self.length < len(self.recipes):
            raise ValueError(f"{quoted(self.name)} has more recipes to take in order than levels")
        return self


class Plan(Model):
    chapters: Annotated[tuple[Chapter, ...], Field(min_length=1)]

    @property
    def length(self) -> int:
        return sum(chapter.length for chapter in self.chapters)

    @model_validator(mode="after")
    def _check_plan(self) -> Self:
        if self.length > MOST_LEVELS:
            raise ValueError(f"a ladder has at most {MOST_LEVELS:,} levels, not {self.length:,}")
        names: set[str] = set()
        for chapter in self.chapters:
            if chapter.name in names:
                raise ValueError(f"two chapters are named {quoted(chapter.name)}")
            names.add(chapter.name)
        return self


def read_plan(file: Path) -> Plan:
    """Read a plan from a TOML file, which may spell `[[chapters]]` as `[[chapter]]`."""
    tables = read_toml(file)
    if not tables:
        raise BadInput(
            f"{file} has no chapters. Start each with [[chapters]], then name, length and recipes."
        )
    if set(tables) == {"chapter"}:
        tables = {"chapters": tables["chapter"]}
    return parse(Plan, tables, str(file))


def built_in_plan(game: AnyGame) -> Plan:
    """Return the game's own plan, or else the shared one if it is built in, or else a single chapter."""
    folder = game.about.folder
    if (folder / PLAN_FILE).is_file():
        return read_plan(folder / PLAN_FILE)
    if folder.parent == _BUILT_IN_GAMES:
        return read_plan(_BUILT_IN_GAMES / PLAN_FILE)
    chapter = Chapter(name="Levels", length=_LEVELS_WITHOUT_A_PLAN, recipes=tuple(built_in_recipes(game)))
    return Plan(chapters=(chapter,))
