from datetime import date, timedelta

import pytest

from puzzlefarm_monitoring.page.calendar_charts import calendar_chart
from puzzlefarm_monitoring.page.ladder_charts import BOTTOM, TOP, ScoreAxis, ladder_chart
from puzzlefarm_monitoring.upkeep import upkeep_of
from puzzlefarm_publishing.calendars.weekdays import plan_of, week_of
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary
from puzzlefarm_storage.tables import Collection

TODAY = date(2027, 1, 6)
ENTRY = SlotSummary("main", None, 1, None, None, "plenty", 0.0, None, "")


def upkeep(kind, entries, **plan):
    return upkeep_of(
        CollectionOutline(Collection(name="main", game="sums", kind=kind, plan=plan), entries), TODAY
    )


def test_the_climb_between_jumps_of_100_000_stays_visible():
    axis = ScoreAxis([100_000 * level + step for level in range(4) for step in range(25)])
    assert len(axis.jumps) == 3
    for level in range(4):
        low, high = axis.heights([100_000 * level, 100_000 * level + 24])
        assert low - high > (BOTTOM - TOP) / 6


@pytest.mark.parametrize("scores", [[7], [1, 5, 9], range(100)])
def test_an_even_climb_has_no_break_in_its_axis(scores):
    axis = ScoreAxis(scores)
    assert axis.jumps == []
    assert all(TOP <= y <= BOTTOM for y in axis.heights([-5, *scores, 500]))


def test_one_fault_shows_among_5000_levels():
    levels = [ENTRY._replace(place=place, score=place) for place in range(1, 5001)]
    levels[1233] = levels[1233]._replace(problems="too-large")
    levels[3999] = levels[3999]._replace(score=3)
    chart = ladder_chart(upkeep("ladder", levels))
    assert [fault.title for fault in chart.faults] == [
        "Level 1,234, quarantined: too-large",
        "Level 4,000, score 3, out of order",
    ]
    assert len(chart.columns) == 200


def test_each_date_has_its_state_and_a_day_off_is_not_missing():
    changes = {4: {"problems": "vetoed"}, 5: {}, 6: {}, 7: {"skip": 2}, 11: {"problems": "vetoed"}}
    entries = [ENTRY._replace(date=f"2027-01-{day:02}", **change) for day, change in changes.items()]
    plan = plan_of(week_of(["mon-fri=plenty"]))
    (year,) = calendar_chart(upkeep("calendar", entries, **plan)).years
    assert [run.title for run in year.runs] == [
        "2027-01-01 to 2027-01-03: no puzzle planned",
        "2027-01-04: withdrawn\nsums plenty: vetoed",
        "2027-01-05: past",
        "2027-01-06: ready",
        "2027-01-07: moved on to a later seed\nsums plenty: skip 2",
        "2027-01-08: missing",
        "2027-01-09 to 2027-01-10: no puzzle planned",
        "2027-01-11: quarantined\nsums plenty: vetoed",
        "2027-01-12 to 2027-01-31: no puzzle planned",
    ]


def test_a_calendar_that_has_run_out_is_missing_up_to_today():
    chart = calendar_chart(upkeep("calendar", [ENTRY._replace(date=str(TODAY - timedelta(10)))]))
    assert (chart.counts["missing"], [bool(year.today) for year in chart.years]) == (10, [False, True])


def test_a_calendar_may_be_adopted_with_the_last_date_there_is():
    far = upkeep("calendar", [ENTRY._replace(date=str(date.max))])
    assert far.days_left == (date.max - TODAY).days + 1
    assert [year.number for year in calendar_chart(far).years] == [2027, 9999]
