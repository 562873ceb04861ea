"""Ladders, calendars and repairs in words, for people."""

from typing import TYPE_CHECKING

from puzzlefarm.models import Json
from puzzlefarm_cli.output.printing import table

if TYPE_CHECKING:
    from puzzlefarm_publishing.repair.run import Repair


def use_in_words(use: Json) -> str:
    where = use.get("date") or f"level {use['level']}"
    return f"{use['collection']}, {where}"


def collection_headline(overview: Json) -> str:
    words = "{kind} {name!r} of {game}: {puzzles:,} puzzles".format(**overview)
    words = words[0].upper() + words[1:]
    if "added" in overview:
        words += f", {overview['added']:,} of them new"
    if overview.get("first"):
        words += f", from {overview['first']} to {overview['last']}, with {overview['days_left']:,} days left"
    faults = {"quarantined": overview["quarantined"], "out of order": overview.get("out_of_order")}
    return words + "." + "".join(f" {len(some):,} {fault}." for fault, some in faults.items() if some)


def collection_summary(overview: Json) -> str:
    if "chapters" not in overview:
        return f"{collection_headline(overview)}\n{overview['skipped']:,} moved on to a later seed."
    rows = [("LEVELS", "SCORES", "CHAPTER", "RECIPES")] + [
        (
            "{}–{}".format(*one["levels"]),
            "{:.10g}–{:.10g}".format(*one["scores"]),
            one["name"] or "",
            ", ".join(one["recipes"]),
        )
        for one in overview["chapters"]
    ]
    return f"{collection_headline(overview)}\n{table(rows, '>><<', indent='  ')}"


def repair_summary(done: "Repair") -> str:
    rows = [
        (use_in_words(one.to_dict()), ",".join(one.problems), f"{one.old.id} → {one.new.id}")
        for one in done.replaced
    ]
    lines = (
        [f"Replaced {len(rows):,}.", table(rows, "<<<", indent="  ")] if rows else ["Nothing was replaced."]
    )
    if done.left:
        lines.append(
            f"Puzzles of past dates that stay withdrawn: {len(done.left):,}. --past replaces them too."
        )
    return "\n".join(lines)
