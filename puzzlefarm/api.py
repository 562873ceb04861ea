"""The public Python API.

It reads no settings file or variable by itself. To use those, pass `settings=load_settings()`.
"""

import datetime
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from puzzlefarm.engine.check import Verdict, hint_for, judge, read_claim
from puzzlefarm.engine.maker import Maker, maker_for
from puzzlefarm.engine.solving import Solving, Walkthrough
from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.reading import Entry
from puzzlefarm.records import Record
from puzzlefarm.seeds import seed_of_code, seed_of_date, valid_date, valid_seed
from puzzlefarm.settings import Settings

RecordLike = Record | Mapping[str, Any]


def generate(
    game: str,
    recipe: str,
    seed: int | None = None,
    *,
    settings: Settings | None = None,
    date: datetime.date | str | None = None,
    code: str | None = None,
) -> Record:
    """Generate and verify the puzzle of one seed. The same arguments give the same puzzle on any machine.

    A game's first use on a machine compiles its kernels, which takes some seconds.

    Parameters:
        game: The name of an installed game, such as "sudoku".
        recipe: The name of one of the game's recipes, such as "easy".
        seed: A whole number from 0 to 2⁶³ - 1.
        settings: Your own rule settings and recipes. By default the built-in ones are used.
        date: In place of `seed`, a date or text such as "2027-01-31". A calendar may hold another puzzle for
            that date, because of a salt, a veto or a duplicate. `open_bank` gives the calendar's own.
        code: In place of `seed`, a six-character code such as "K7MP2Q".

    Raises:
        BadInput: The game or the recipe is unknown, or there is not exactly one valid seed, date or code.
        AnswerIsNo: The seed gives no puzzle. Another seed may.

    Example:
        >>> import puzzlefarm
        >>> record = puzzlefarm.generate("sudoku", "easy", seed=1)
        >>> record.puzzle["grid"]
        ['..4...', '.3.15.', '46.5..', '315.2.', '5.3..1', '62...5']
    """
    if sum(one is not None for one in (seed, date, code)) != 1:
        raise BadInput("Give exactly one of `seed`, `date` and `code`.")
    if date is not None:
        seed = seed_of_date(valid_date(date))
    elif code is not None:
        seed = seed_of_code(str(code))
    maker = _built_in_maker(game, recipe) if settings is None else maker_for(game, recipe, settings)
    return maker.record(valid_seed(seed))


def check(record: RecordLike, *, max_solutions: int = 2, settings: Settings | None = None) -> Verdict:
    """Solve and grade a puzzle, and compare the result with any solution and grade that its record claims.

    A bad record does not raise. Its verdict has the problem "unreadable", and a message that says why.

    Parameters:
        record: A `Record`, or a mapping with at least the keys `game` and `puzzle`.
        max_solutions: Stop counting solutions at this many, from 2 to 100,000.
        settings: Your own rule settings. By default the built-in ones are used.

    Raises:
        BadInput: `max_solutions` is out of range, or the game's rule settings are not valid.

    Example:
        >>> import puzzlefarm
        >>> record = {"game": "sudoku", "puzzle": {"grid": ["....", "....", "....", "...."]}}
        >>> verdict = puzzlefarm.check(record, max_solutions=1000)
        >>> verdict.ok, verdict.problems, verdict.solutions
        (False, ['many-solutions'], 288)
    """
    rules_of = (settings or Settings()).rules_of
    return judge(_entry(record), rules_of, max_solutions=max_solutions).verdict


def hint(record: RecordLike, position: Mapping[str, Any] | None = None) -> Hint:
    """Return a player's next step.

    Parameters:
        record: A `Record`, or a mapping with at least the keys `game` and `puzzle`.
        position: How far the player has come, in the game's own keys. The default is the record's
            `position` if it has one, and otherwise the start.

    Raises:
        BadInput: The record or the position cannot be read.
        AnswerIsNo: There is no hint, for example because the puzzle has several solutions.

    Example:
        >>> import puzzlefarm
        >>> hint = puzzlefarm.hint(puzzlefarm.generate("sudoku", "easy", seed=1))
        >>> hint.rule, hint.cells
        ('hidden-single', [(0, 0)])
    """
    return hint_for(_entry(record), position=position)


def solve(record: RecordLike) -> Walkthrough:
    """Solve a puzzle step by step, from the record's `position` if it has one.

    Parameters:
        record: A `Record`, or a mapping with at least the keys `game` and `puzzle`.

    Raises:
        BadInput: The record cannot be read.
        AnswerIsNo: The puzzle has no steps, as when it has several solutions, or its position has a mistake.
    """
    return Solving.of(read_claim(_entry(record))).walkthrough()


@lru_cache(maxsize=64)
def _built_in_maker(game: str, recipe: str) -> Maker:
    return maker_for(game, recipe)


def _entry(record: RecordLike) -> Entry:
    return Entry(1, record.to_dict() if isinstance(record, Record) else record)
