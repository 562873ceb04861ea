"""Builds ladders and calendars of the test game `sums`, whose score is its total modulo 100."""

from datetime import date, timedelta
from itertools import groupby, pairwise

from puzzlefarm.catalog import load_game
from puzzlefarm.models import parse
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.build import build_calendar, dates_from
from puzzlefarm_publishing.calendars.request import DateOptions
from puzzlefarm_publishing.calendars.weekdays import week_of
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.transaction import run_edit
from puzzlefarm_publishing.ladders.build import build_ladder
from puzzlefarm_publishing.ladders.plan import Plan
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_publishing.repair.run import repair_collections
from puzzlefarm_storage.queries.collections import read_collection, record_in
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm


def chapter(name, length, *recipes, **more):
    return {"name": name, "length": length, "recipes": recipes or ["plenty"], **more}


class Studio:
    """Runs the publishing commands on one bank, and returns the resulting records."""

    def __init__(self, bank, game="sums", **settings):
        self.bank, self.game, self.settings = bank, load_game(game), Settings(**settings)

    def ladder(self, *chapters, name="main", rebuild=False):
        plan = parse(Plan, {"chapters": chapters}, "The plan") if chapters else None
        run_edit(self.bank, self.game, self.settings, lambda edit: build_ladder(edit, name, plan, rebuild))
        return self.records(name)

    def daily(self, *recipes, first=date(2100, 1, 4), days=7, name="daily"):
        """Build a calendar from `first`, which is a date (by default a Monday) or days from today."""
        first = first if isinstance(first, date) else self.today + timedelta(first)
        week, dates = week_of(recipes), dates_from(first, days)
        run_edit(self.bank, self.game, self.settings, lambda edit: build_calendar(edit, name, week, dates))
        return self.records(name)

    def kept(self, *recipes, ahead, name="daily", change_recipes=False):
        arguments = (name, week_of(recipes), *DateOptions(keep_ahead=ahead).resolve(None, self.today))
        run_edit(
            self.bank, self.game, self.settings, lambda edit: build_calendar(edit, *arguments, change_recipes)
        )
        return self.records(name)

    @property
    def today(self):
        return today_in(self.bank, self.settings)

    def repair(self, *names, past=False, **options):
        return repair_collections(self.bank, self.settings, names, past, RepairOptions(**options))

    def records(self, name="main"):
        return [record_in(slot).to_dict() for slot in read_collection(self.bank, name).slots]


def quarantine(where):
    """Quarantine the slots that match an SQL condition, in the current folder's bank."""
    with open_bank("sqlite:///puzzlefarm.db") as bank:
        HandFarm(bank).sql(f"UPDATE slots SET problems = 'too-large' WHERE {where}")


def scores(records):
    return [record["grade"]["score"] for record in records]


def assert_climbs(records):
    assert [record["level"] for record in records] == list(range(1, len(records) + 1))
    assert not any("quarantine" in record for record in records)
    assert all(a <= b for a, b in pairwise(scores(records))), scores(records)
    for _, levels in groupby(records, key=lambda record: record["chapter"]):
        first, *later = scores(levels)
        assert not later or later[-1] > first, scores(records)


def assert_unlike(records):
    terms = [tuple(record["puzzle"]["terms"]) for record in records]
    assert len({min(one, one[::-1]) for one in terms}) == len(records)
