"""Health findings about what is banked: re-verification, quarantine, ladders and calendars."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.status import Status
from puzzlefarm_monitoring.health.jobs import RECENT_SECONDS
from puzzlefarm_monitoring.upkeep import Upkeep
from puzzlefarm_publishing.calendars.gaps import how_to_complete
from puzzlefarm_publishing.wording import counted, first_few, how_to_replace, labels_of
from puzzlefarm_storage.queries.collections import SlotSummary
from puzzlefarm_storage.queries.reverifications import ReverificationTimes
from puzzlefarm_storage.tables import GameRow, ReverificationState, Tally

_REPAIR = "Run `puzzlefarm repair`."
_MOST_NAMED = 3
_OVERDUE_HOURS = 26
"""This allows a day between runs, an hour for daylight saving time, and an hour for the run itself."""


def reverification_findings(status: Status) -> Iterator[HealthFinding]:
    """Report re-verifications that are held back, have failed or cannot proceed."""
    for row in (report.row for report in status.reverifications):
        hold_up = None if row.ended_at else status.processes.hold_up(row.fingerprint or "")
        if row.state in (ReverificationState.HELD, ReverificationState.FAILED):
            kind, reason = f"reverification-{row.state}", row.reason
        elif hold_up and hold_up.kind == "reverification-unservable":
            kind, reason = hold_up.kind, hold_up.message
        else:
            yield from [hold_up] if hold_up else []
            continue
        message = f"The re-verification of {row.game} is {row.state}. {reason}"
        yield HealthFinding.from_message(kind, message, row.game, {"game": row.game})


def overdue_findings(
    games: Sequence[GameRow], times: ReverificationTimes, time: float
) -> Iterator[HealthFinding]:
    """Report games whose nightly re-verification has not succeeded in time."""
    for game in games:
        since = game.reverified_at or times.first_requested.get(game.name, time)
        if time - since > _OVERDUE_HOURS * 3600:
            yield HealthFinding(
                "reverification-overdue",
                f"{game.name} has not been re-verified for more than {_OVERDUE_HOURS} hours.",
                "Check that the workers have the scheduler's release, then run `puzzlefarm reverify --farm`.",
                game.name,
                {"game": game.name},
            )


def quarantine_findings(
    tallies: Sequence[Tally], times: ReverificationTimes, time: float
) -> Iterator[HealthFinding]:
    """Report recipes with quarantined puzzles, as new if the game's latest is under a day old."""
    for tally in (tally for tally in tallies if tally.quarantined):
        is_new = time - times.last_quarantined.get(tally.game, 0) < RECENT_SECONDS
        name = f"{tally.game} {tally.recipe}"
        yield HealthFinding(
            "newly-quarantined" if is_new else "quarantined-stock",
            f"{name} has {counted(tally.quarantined, 'puzzle')} in quarantine.",
            "`puzzlefarm export --state quarantined` says why. Withdraw any that you have published, and "
            "repeat the job's --count to fill the gap, unless it is kept.",
            name,
            {"game": tally.game, "recipe": tally.recipe},
        )


def collection_findings(collections: Sequence[Upkeep]) -> Iterator[HealthFinding]:
    """Report collections that need repair, and calendars that are running out of dates."""
    for upkeep in collections:
        row = upkeep.outline.row
        title = f"The {row.kind} '{row.name}'"
        if upkeep.needs_repair:
            faults = {"quarantined": upkeep.repairable, "out of order": upkeep.out_of_order}
            named = "; ".join(_describe_slots(slots, fault) for fault, slots in faults.items() if slots)
            cause, labels = f"{title} needs repair: {named}.", {"game": row.game, "collection": row.name}
            yield HealthFinding("collection-needs-repair", cause, _REPAIR, row.name, labels)
        if unsound := upkeep.frozen_but_unsound:
            cause = f"{title} needs an editor: {_describe_slots(unsound, 'frozen but unsound')}."
            remedy, labels = (
                how_to_replace(upkeep.outline, unsound[0]),
                {"game": row.game, "collection": row.name},
            )
            yield HealthFinding("frozen-unsound", cause, remedy, row.name, labels)
        labels = {"calendar": row.name}
        if row.top_up_failure:
            message = f"{title} cannot be kept filled. {row.top_up_failure}"
            yield HealthFinding.from_message("top-up-failing", message, row.name, labels)
        if gaps := upkeep.incomplete:
            cause = f"{title} lacks one of its recipes on {first_few(list(map(str, gaps)), _MOST_NAMED)}."
            yield HealthFinding(
                "dailies-incomplete", cause, how_to_complete(row.name, gaps), row.name, labels
            )
        if upkeep.is_running_low:
            kind = "dailies-running-out" if upkeep.is_running_out else "dailies-running-low"
            cause, remedy = _why_it_runs_low(upkeep)
            yield HealthFinding(kind, f"{title} {cause}", remedy, row.name, labels)


def _why_it_runs_low(upkeep: Upkeep) -> tuple[str, str]:
    row, days = upkeep.outline.row, upkeep.days_left or 0
    end, left = upkeep.today + timedelta(days), f"has {counted(days, 'day')} left" if days else "has run out"
    if slot := next((slot for slot in upkeep.quarantined if slot.date == str(end)), None):
        remedy = how_to_replace(upkeep.outline, slot) if slot.frozen_rules else _REPAIR
        return f"{left}, unless {end} is repaired.", remedy
    if end in upkeep.incomplete:
        return f"{left}: {end} lacks a recipe.", how_to_complete(row.name, upkeep.incomplete)
    if row.keep_ahead and not row.top_up_failure:
        remedy = (
            "Nothing is topping it up. Start `puzzlefarm serve` or a scheduler, or run `puzzlefarm top-up`."
        )
    else:
        remedy = "Extend it with `puzzlefarm daily`, or `drop` it if it has ended."
    return f"{left}: {end} has no puzzle.", remedy


def _describe_slots(slots: Sequence[SlotSummary], fault: str) -> str:
    labels = labels_of(slots)
    return f"{first_few(labels, _MOST_NAMED)} {'are' if labels[1:] else 'is'} {fault}"
