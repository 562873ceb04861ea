"""The options of the `book` command, checked before any puzzle is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm_publishing.book.paper import Paper, paper_of
from puzzlefarm_storage.queries.collections import folded_name

MOST_ON_A_PAGE = 20
_OFFICE_PAPERS = ("a4", "letter")


@dataclass(frozen=True)
class Design:
    """How a book should look, as the user typed it."""

    paper: str = "a4"
    title: str | None = None
    per_page: int | None = None
    font: Path | None = None
    gutter: str | None = None
    codes: bool = True

    def __post_init__(self) -> None:
        paper_of(self.paper, self.gutter)
        if self.per_page is not None and not 1 <= self.per_page <= MOST_ON_A_PAGE:
            raise BadInput(f"--per-page is from 1 to {MOST_ON_A_PAGE}, not {self.per_page}.")

    @property
    def page(self) -> Paper:
        return paper_of(self.paper, self.gutter)

    def is_bound(self, collections: int) -> bool:
        """Say whether the book is a volume with facing pages, and not a printout on loose office paper."""
        return collections > 1 or self.gutter is not None or self.page.name not in _OFFICE_PAPERS


def refuse_repeats(names: Sequence[str]) -> None:
    """Raise `BadInput` if two of the names mean one collection."""
    seen = set()
    for name in names:
        if folded_name(name) in seen:
            raise BadInput(f"{quoted(name)} is named twice. A book holds each collection once.")
        seen.add(folded_name(name))
