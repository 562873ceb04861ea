"""What a book shows of one record: its puzzle, and at the back its solution."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from puzzlefarm.kit.cells import all_cells
from puzzlefarm.picture import Fill, Panel, Picture
from puzzlefarm.records import Record
from puzzlefarm.rendering.layout import Layout, layout_of
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm_publishing.editions import WITHDRAWN

_WITHDRAWN_NOTE = "This puzzle has been withdrawn."


@dataclass(frozen=True)
class Entry:
    section: str
    """Its chapter or its month."""
    heading: str
    aside: str
    drawing: Layout | None
    notes: Sequence[str] = ()
    code: str = ""


def entries_of(records: Sequence[Record]) -> Iterator[tuple[Entry, Entry]]:
    """Each record's puzzle and solution."""
    on_date = Counter(record.extras.get("date") for record in records)
    for record in records:
        if written := record.extras.get("date"):
            day, recipe = date.fromisoformat(written), record.recipe if on_date[written] > 1 else ""
            aside = f"{day:%A} · {recipe}" if recipe else f"{day:%A}"
            puzzle = Entry(f"{day:%B %Y}", written, aside, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside=recipe)
        else:
            chapter = record.extras.get("chapter") or ""
            puzzle = Entry(chapter, f"Level {record.extras['level']}", chapter, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside="")
        yield (puzzle, solution) if record.extras.get(WITHDRAWN) else _drawn(record, puzzle, solution)


def _drawn(record: Record, puzzle: Entry, solution: Entry) -> tuple[Entry, Entry]:
    """Notes are taken out of the pictures, so that they can wrap instead of shrinking the board."""
    blank, solved = picture_of(record, solved=False), picture_of(record, solved=True)
    lesson = [str(record.extras["lesson"])] if record.extras.get("lesson") else []
    return (
        replace(
            puzzle,
            drawing=layout_of(Picture(blank.panels, insets=[_on_squares(one) for one in blank.insets])),
            notes=[*lesson, *blank.notes],
            code=record.share or f"id {record.id}",
        ),
        replace(
            solution,
            drawing=layout_of(_without_repeats(solved, blank)),
            notes=[note for note in solved.notes if note not in blank.notes],
        ),
    )


def _on_squares(inset: Panel) -> Panel:
    """Without colour, an inset with holes in it would run into its neighbours."""
    cells = all_cells(inset.height, inset.width)
    if len(inset.marks) >= len(cells):
        return inset
    return replace(inset, marks=[*(Fill(cell, "paper", "") for cell in cells), *inset.marks])


def _without_repeats(solved: Picture, blank: Picture) -> Picture:
    """Captions and insets that the puzzle has too would be too small to read at the back."""
    captions = {panel.caption for panel in blank.panels}
    panels = [replace(panel, caption="") if panel.caption in captions else panel for panel in solved.panels]
    return Picture(panels, insets=() if solved.insets == blank.insets else solved.insets)
