import pytest

from puzzlefarm_monitoring.page.charts import LEFT, RIGHT, yield_chart
from puzzlefarm_monitoring.page.recipe_cards import RecipeCard
from puzzlefarm_storage.queries.tallies import extend_timeline, read_totals
from puzzlefarm_storage.tables import Tally


def timeline_of(times):
    """Build a timeline in which one second of work ends at each of the times."""
    tally = Tally(game="g", recipe="r")
    for number, time in enumerate(times, 1):
        tally.outcomes = {"accepted": 30 * number, "odd": 70 * number}
        extend_timeline(tally, time, 1)
    return tally.timeline


def test_steady_work_is_one_line_however_long_it_lasts():
    assert len(yield_chart(timeline_of(range(1, 3000))).lines) == 1


@pytest.mark.parametrize("seconds", [10, 1000])
def test_idle_time_is_a_narrow_break_in_the_line(seconds):
    chart = yield_chart(timeline_of([*range(1, seconds), *range(90_000, 90_000 + seconds)]))
    first, second = ([float(point.split(",")[0]) for point in line.split()] for line in chart.lines)
    assert (first[0], second[-1]) == (LEFT, RIGHT)
    assert 5 < second[0] - first[-1] < 20


def test_the_steps_of_an_older_format_are_not_joined():
    tally = Tally(game="g", recipe="r", timeline=[[0, 0, 0], [5, 100, 30], [9000, 200, 70]])
    tally.outcomes = {"accepted": 100, "odd": 200}
    extend_timeline(tally, 20_000, 2)
    assert len(yield_chart(tally.timeline).lines) == 3


def test_a_running_job_that_had_no_worker_was_idle(farm):
    farm.run(count=20)
    (tally,) = read_totals(farm.bank).tallies
    with farm.bank.writing() as session:
        tally.timeline = [[time - 3600, *totals] for time, *totals in tally.timeline]
        session.add(tally)
    job = farm.submit(count=40)
    farm.start()
    farm.sql("UPDATE jobs SET active_at = active_at - 3600")
    farm.finish(job)
    assert len(RecipeCard(read_totals(farm.bank).tallies[0], 0.001).yield_chart.lines) == 2
