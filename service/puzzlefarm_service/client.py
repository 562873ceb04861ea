"""`puzzlefarm.open_bank`, and the client that it returns. The routes read the bank through it too."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from puzzlefarm.conditions import filtered_name
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.models import Json, parse
from puzzlefarm.records import Record
from puzzlefarm.seeds import SEED_LIMIT, valid_date
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import local_today
from puzzlefarm_publishing.exports import Selection, StockPage, page_of_stock
from puzzlefarm_service.playable import Playable
from puzzlefarm_service.requests import JobRequest
from puzzlefarm_storage import schema
from puzzlefarm_storage.bank import Bank, NotFound
from puzzlefarm_storage.queries.collections import read_collection, read_revisions
from puzzlefarm_storage.queries.puzzles import QUARANTINE
from puzzlefarm_storage.queries.references import stored_record


def open_bank(url: str | Path | None = None, *, settings: Settings | None = None) -> "BankClient":
    """Open a bank, to read its puzzles and to queue jobs. Threads and forked processes may share the result.

    Parameters:
        url: `sqlite:///FILE`, `postgresql://…`, or a `Path`. The default is the `db` of `settings`.
        settings: Your own time zone, recipes and rule settings. By default the built-in ones are used.

    Raises:
        BadInput: There is no bank at `url`.
        Unreachable: The database is down. Any method of the result may raise this too.

    Example:

        with puzzlefarm.open_bank("sqlite:///puzzlefarm.db") as bank:
            easy, medium, hard = bank.daily("trio")
    """
    settings = settings or Settings()
    bank = schema.open_bank(settings.db if url is None else url)
    # SQLAlchemy sets itself up under a lock at the first query, and a fork must not happen during that.
    read_revisions(bank)
    return BankClient(bank, settings)


class BankClient:
    """An open bank. Each call reads the database afresh, and none returns a quarantined or vetoed puzzle.

    Get one from `open_bank`.
    """

    def __init__(self, bank: Bank, settings: Settings) -> None:
        self._bank, self._settings = bank, settings

    def daily(self, name: str, date: datetime.date | str | None = None) -> list[Record]:
        """Return a date's puzzles in their order, without any that are quarantined.

        Parameters:
            name: The calendar's name.
            date: A date, or text such as "2027-01-31". The default is today in the settings' `time_zone`.

        Raises:
            BadInput: There is no collection of that name.
            AnswerIsNo: It has no sound puzzle for that date.
        """
        day = local_today(self._settings) if date is None else valid_date(date)
        return Playable(read_collection(self._bank, name, day=day)).daily(day)

    def level(self, name: str, level: int) -> Record:
        """Return a level of a ladder.

        Parameters:
            name: The ladder's name.
            level: The level's number, from 1.

        Raises:
            BadInput: There is no collection of that name.
            AnswerIsNo: It has no such level, or the level is quarantined.
        """
        place = _whole_number("A level", level)
        return Playable(read_collection(self._bank, name, place=place)).level(level)

    def get(self, reference: str) -> Record:
        """Return a puzzle that is in stock or in a collection, or that a collection once held.

        Parameters:
            reference: Its id or its share code.

        Raises:
            BadInput: The reference is neither.
            AnswerIsNo: The bank has no such puzzle, or it is quarantined.
        """
        record = stored_record(self._bank, reference)
        if quarantine := record.extras.get(QUARANTINE):
            raise NotFound(
                f"The puzzle {record.id} is quarantined: {', '.join(quarantine['problems'])}. "
                "`puzzlefarm show` still shows it."
            )
        return record

    def find(
        self,
        game: str | None = None,
        recipe: str | None = None,
        *,
        where: Sequence[str] = (),
        unused: bool = False,
        limit: int | None = None,
    ) -> list[Record]:
        """Return puzzles from stock, in the order of admission.

        Parameters:
            game: Only this game's.
            recipe: Only those of this recipe of `game`.
            where: Conditions that must all hold, such as "hardest=x-wing".
            unused: Only those that are in no collection.
            limit: At most this many. The default is all of them.

        Raises:
            BadInput: A name or a condition is unknown.
        """
        limit = None if limit is None else _whole_number("A limit", limit)
        return self.page(
            Selection(game, recipe, where=_conditions(where), unused=unused, limit=limit)
        ).records

    def page(self, selection: Selection, after: int = 0, seconds: float | None = None) -> StockPage:
        """Do what `find` does, from the cursor `after`, and stop searching after `seconds`."""
        return page_of_stock(self._bank, self._settings, selection, after, seconds)

    def submit(
        self,
        game: str,
        recipe: str,
        *,
        count: int | None = None,
        seeds: str | None = None,
        set: Mapping[str, Any] | None = None,
        where: Sequence[str] = (),
        priority: int | None = None,
        keep: bool = False,
        max_seeds: int | None = None,
        max_cpu: float | None = None,
    ) -> Json:
        """Queue a job as `puzzlefarm submit` does, and return its report. A repeat continues the same job.

        Parameters:
            game: The name of an installed game.
            recipe: The name of one of its recipes.
            count: Work until the bank holds this many live puzzles of the recipe.
            seeds: Or work through these seeds, written "A:B".
            set: Values that vary the recipe, by key.
            where: Conditions that each puzzle must meet.
            priority: From -1000 to 1000. Higher goes first.
            keep: Refill `count` after a quarantine.
            max_seeds: Give up after this many seeds.
            max_cpu: Give up after this many seconds of CPU time.

        Raises:
            BadInput: A name or a value is not valid, or the recipe is impossible.
        """
        # This loads Celery, which a program that only reads should not wait for.
        from puzzlefarm_scheduler.submit import Submission, quota_of

        goal = {"count": count, "seeds": seeds, "max_seeds": max_seeds, "max_cpu": max_cpu}
        values = {"game": game, "recipe": recipe, "set": dict(set or {}), "where": _conditions(where)}
        job = parse(JobRequest, values | goal | {"priority": priority, "keep": keep}, "The job")
        quota = quota_of(job.count, job.seeds, job.max_seeds, job.max_cpu, job.priority, job.keep)
        submission = Submission(self._settings, game, filtered_name(recipe, job.where), job.set, quota)
        return self.job(submission.submit(self._bank))

    def job(self, number: int) -> Json:
        """Return the report of the job with this number. Raises `AnswerIsNo` if there is none."""
        if reports := self._reports(_whole_number("A job's number", number)):
            return reports[0]
        raise NotFound(f"There is no job {quoted(number)}.")

    def jobs(self) -> list[Json]:
        """Return the reports of all jobs, oldest first."""
        return self._reports(None)

    def _reports(self, number: int | None) -> list[Json]:
        from puzzlefarm_jobs.reports.status import read_status

        return [report.to_dict() for report in read_status(self._bank, number).jobs]

    def close(self) -> None:
        """Close the connections, as the end of a `with` block does."""
        self._bank.__exit__()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def _conditions(where: Sequence[str]) -> list[str]:
    return [where] if isinstance(where, str) else list(where)


def _whole_number(what: str, value: object) -> int:
    """Return the value, cut to what a database can compare with. No row has a number that high."""
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise BadInput(f"{what} is a whole number that is not negative, not {quoted(value)}.")
    return min(value, SEED_LIMIT - 1)
