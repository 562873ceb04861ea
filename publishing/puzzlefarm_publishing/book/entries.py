"""Turns records into a book's entries: each puzzle and each solution, with its drawing and its words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from puzzlefarm.kit.cells import all_cells
from puzzlefarm.picture import Fill, Panel, Picture
from puzzlefarm.records import Record
from puzzlefarm.rendering.layout import Layout, layout_of
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm_publishing.editions import WITHDRAWN, Edition
from puzzlefarm_publishing.wording import counted

_WITHDRAWN_NOTE = "This puzzle has been withdrawn."


@dataclass(frozen=True)
class BookEntry:
    """One puzzle or one solution, with the text around it. A withdrawn date has no drawing."""

    section: str
    """The chapter or the month, for the table of contents."""
    heading: str
    aside: str
    drawing: Layout | None
    notes: Sequence[str] = ()
    codes: Sequence[str] = ()


def entries_of(records: Sequence[Record], most_codes: int) -> Iterator[tuple[BookEntry, BookEntry]]:
    """Yield the puzzle's entry and the solution's entry for each record.

    A puzzle gets up to `most_codes` of its references, of which the share code comes before the id.
    """
    on_date = Counter(record.extras.get("date") for record in records)
    for record in records:
        if written := record.extras.get("date"):
            day, recipe = date.fromisoformat(written), record.recipe if on_date[written] > 1 else ""
            aside = f"{day:%A} · {recipe}" if recipe else f"{day:%A}"
            puzzle = BookEntry(f"{day:%B %Y}", written, aside, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside=recipe)
        else:
            chapter = record.extras.get("chapter") or ""
            puzzle = BookEntry(chapter, f"Level {record.extras['level']}", chapter, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside="")
        if record.extras.get(WITHDRAWN):
            yield puzzle, solution
        else:
            codes = [code for code in (record.share, f"id {record.id}") if code][:most_codes]
            yield with_drawings(record, replace(puzzle, codes=codes), solution)


def with_drawings(record: Record, puzzle: BookEntry, solution: BookEntry) -> tuple[BookEntry, BookEntry]:
    """Add the boards. Their notes are set apart, so that they wrap instead of shrinking the board."""
    blank, solved = picture_of(record, solved=False), picture_of(record, solved=True)
    lesson = [str(record.extras["lesson"])] if record.extras.get("lesson") else []
    return (
        replace(
            puzzle,
            drawing=layout_of(Picture(blank.panels, insets=[_with_grid(one) for one in blank.insets])),
            notes=[*lesson, *blank.notes],
        ),
        replace(
            solution,
            drawing=layout_of(_without_repeats(solved, blank)),
            notes=[note for note in solved.notes if note not in blank.notes],
        ),
    )


def _with_grid(inset: Panel) -> Panel:
    """Draw every cell of an inset that has holes, which in grey would merge with its neighbours."""
    cells = all_cells(inset.height, inset.width)
    if len(inset.marks) >= len(cells):
        return inset
    return replace(inset, marks=[*(Fill(cell, "paper", "") for cell in cells), *inset.marks])


def _without_repeats(solved: Picture, blank: Picture) -> Picture:
    """Drop the captions and insets that repeat the puzzle's. They would be too small to read."""
    captions = {panel.caption for panel in blank.panels}
    panels = [replace(panel, caption="") if panel.caption in captions else panel for panel in solved.panels]
    return Picture(panels, insets=() if solved.insets == blank.insets else solved.insets)


def described(edition: Edition) -> str:
    """Say how many puzzles an edition has, of which game, and for which dates."""
    about, records = edition.game.about, edition.records
    words = counted(len(records), f"{about.name.title()} {about.noun}")
    dates = sorted({record.extras["date"] for record in records if "date" in record.extras})
    return f"{words}, {dates[0]} to {dates[-1]}" if len(dates) > 1 else words
