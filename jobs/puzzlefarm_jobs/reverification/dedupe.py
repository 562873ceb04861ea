"""Finds the sound puzzles that have become duplicates or lookalikes.

Workers check each puzzle alone, but a change to a game can also change which puzzles are alike. So this pass
repeats admission for the whole game, in memory:

1. Start with no duplicate keys and an empty lookalike index.
2. Go through the live puzzles in order of admission, skipping the broken ones. Use a puzzle's new key and
   traits if its recheck has them. A puzzle that admission would refuse is now broken.
3. Do the same for the quarantined puzzles that are sound again. They come last, so a restored puzzle never
   displaces one that was banked since.

In a game without lookalikes, `finalize` limits the pass to the few puzzles whose keys could clash. A game
with lookalikes is always compared in full, since its test may have changed while no puzzle's traits did.

The pass writes nothing. `finalize` stores its findings, and a dry run only reports them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, case

from puzzlefarm.engine.dedupe import admit, empty_index, traits_from_json
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm.engine.recheck import BROKEN, Recheck, unchanged
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import IS_LIVE, columns_named, pages_of, puzzles
from puzzlefarm_storage.queries.reverifications import due_puzzles
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import Reverification

LIGHT_COLUMNS = ("id", "recipe", "grade", "duplicate_key", "traits", "problems")
"""The columns that the pass needs when workers have already checked the puzzles."""

RechecksOf = Callable[[Sequence[Any]], dict[int, Recheck]]
"""Takes a page of rows, each with an `is_due`, and returns the rechecks of the due ones by number."""


class DedupedPage(NamedTuple):
    """What the pass found in one page of puzzles."""

    found: dict[int, Recheck]
    """The page's rechecks, by puzzle number."""
    amended: list[Recheck]
    """The rechecks in `found` that the pass has changed to broken."""
    due: int
    undue_but_broken: int
    """How many puzzles were not due for a check, but are broken because they are too like another."""


def too_alike(recheck: Recheck, outcome: str) -> Recheck:
    """Return the recheck as broken by `outcome`, which is duplicate or lookalike."""
    likeness = "the same as" if outcome == DUPLICATE else "too like"
    return recheck.broken_by(outcome, f"It is sound, but {likeness} a live puzzle.")


class DedupePass:
    """One pass over a game's puzzles. It can be run only once."""

    def __init__(self, bank: Bank, game: AnyGame, rules: Model, reverification: Reverification) -> None:
        self._bank, self._game, self._reverification = bank, game, reverification
        self._index = empty_index(game, rules)
        self._keys: set[str] = set()

    def run(
        self, columns: Sequence[str], rechecks_of: RechecksOf, *only: ColumnElement[bool]
    ) -> Iterator[DedupedPage]:
        """Yield the findings for each page: first of the live puzzles, then of the quarantined ones.

        `only` limits the pass to the puzzles that meet its conditions.
        """
        of_game = puzzles.c.game == self._game.about.name
        for state in (IS_LIVE, ~IS_LIVE):
            for page in pages_of(self._bank, self._columns(columns), of_game, state, *only):
                yield self._dedupe_page(page, rechecks_of(page))

    def _columns(self, names: Sequence[str]) -> list[ColumnElement[Any]]:
        is_due = due_puzzles(self._reverification)
        # These rows are not due, but other code wrote their traits, so the traits are computed again.
        stale = ~is_due & (last_checked_under(self._game.about.name) != self._reverification.fingerprint)
        texts = (case((stale, puzzles.c[name])).label(f"stale_{name}") for name in ("puzzle", "solution"))
        return [*columns_named(names), is_due.label("is_due"), *texts]

    def _dedupe_page(self, page: Sequence[Any], found: dict[int, Recheck]) -> DedupedPage:
        amended, due, undue = [], 0, 0
        # A check of a blocked worker does not question what counts as alike, so it spares unchanged rows.
        judges_all = self._reverification.suspect is None
        for row in page:
            is_due, recheck = row.is_due, found.get(row.number)
            due += is_due
            if recheck is None:
                if row.problems is not None:
                    continue
                key, traits = row.duplicate_key, row.traits
                if not is_due and row.stale_puzzle is not None:
                    traits = traits_from_json(self._game, row.stale_puzzle, row.stale_solution)
            elif recheck.result == BROKEN:
                undue += not is_due
                continue
            else:
                key, traits = recheck.duplicate_key, recheck.traits
            outcome = admit(key, traits, self._keys, self._index)
            if outcome != ACCEPTED and (judges_all or recheck):
                found[row.number] = too_alike(recheck or unchanged(row), outcome)
                amended.append(found[row.number])
                undue += not is_due
        return DedupedPage(found, amended, due, undue)
