"""The public Python API. It reads no settings by itself: pass `settings=load_settings()` for that."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from puzzlefarm.engine.check import Verdict, hint_for, judge
from puzzlefarm.engine.maker import Maker, maker_for
from puzzlefarm.game import Hint
from puzzlefarm.reading import Entry
from puzzlefarm.records import Record
from puzzlefarm.seeds import valid_seed
from puzzlefarm.settings import Settings

RecordLike = Record | Mapping[str, Any]


def generate(game: str, recipe: str, seed: int, *, settings: Settings | None = None) -> Record:
    """The verified puzzle of one seed. Raises `AnswerIsNo` if the seed gives none."""
    maker = _built_in_maker(game, recipe) if settings is None else maker_for(game, recipe, settings)
    return maker.record(valid_seed(seed))


def check(record: RecordLike, *, max_solutions: int = 2, settings: Settings | None = None) -> Verdict:
    """Judge a record afresh. One that cannot be read has the problem "unreadable"."""
    rules_of = (settings or Settings()).rules_of
    return judge(_entry(record), rules_of, max_solutions=max_solutions).verdict


def hint(record: RecordLike, position: Mapping[str, Any] | None = None) -> Hint:
    """The next step from `position`, else from the record's own `position`, else from the start."""
    return hint_for(_entry(record), position=position)


@lru_cache(maxsize=64)
def _built_in_maker(game: str, recipe: str) -> Maker:
    return maker_for(game, recipe)


def _entry(record: RecordLike) -> Entry:
    return Entry(1, record.to_dict() if isinstance(record, Record) else record)
