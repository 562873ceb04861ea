"""What a search has found: how rare its matches are, its nearest miss, and the matches that it lost."""

from dataclasses import dataclass
from typing import NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.filters import Miss
from puzzlefarm.models import Json
from puzzlefarm.rendering.numbers import roughly
from puzzlefarm_storage.tables import Job, Tally


class Rarity(NamedTuple):
    """How many of a search's seeds matched."""

    matches: int
    seeds: int

    @property
    def one_in(self) -> float | None:
        return self.seeds / self.matches if self.matches else None

    @property
    def interval(self) -> tuple[float, float | None]:
        """The 95% interval of `one_in`. It has no upper end before the first match."""
        low, high = outcomes.wilson_interval(self.matches, self.seeds)
        return 1 / high, 1 / low if low else None

    @property
    def in_words(self) -> str:
        if self.one_in:
            return f"1 in {roughly(self.one_in)}"
        return f"rarer than 1 in {roughly(self.interval[0])}" if self.seeds else "not known yet"

    @property
    def interval_in_words(self) -> str:
        least, most = self.interval
        return f"{roughly(least)} to {roughly(most)}" if most else ""

    def __str__(self) -> str:
        return f"{self.in_words} (95% interval {self.interval_in_words})" if self.matches else self.in_words


def is_search(tally: Tally) -> bool:
    return bool(tally.definition.get("where"))


@dataclass(frozen=True)
class SearchReport:
    """The figures of a job that has a filter."""

    job: Job
    common_stock: int
    """The game's live puzzles that do not count for this search, and that its matches may be too like."""

    @property
    def rarity(self) -> Rarity:
        return Rarity(outcomes.made(self.job.outcomes), self.job.seeds)

    @property
    def met_again(self) -> int:
        """The matches that the bank already held, which are no loss."""
        return self.job.outcomes.get(outcomes.DUPLICATE, 0)

    @property
    def lost(self) -> int:
        """The matches that were refused as too like another live puzzle."""
        return self.job.outcomes.get(outcomes.LOOKALIKE, 0)

    @property
    def nearest(self) -> Miss | None:
        miss = Miss(*self.job.nearest) if self.job.nearest else None
        return miss if miss and miss.value is not None else None

    @property
    def nearest_in_words(self) -> str | None:
        """The nearest value seen, for as long as there is no match."""
        miss = None if self.rarity.matches else self.nearest
        return f"{miss.feature}={miss.value}" if miss else None

    @property
    def headline(self) -> str:
        matches, seeds = rarity = self.rarity
        if not seeds:
            return "No seed has been searched yet."
        if matches:
            return f"{matches:,} of {seeds:,} seeds searched matched: {rarity}."
        nearest = f" The nearest had {self.nearest_in_words}." if self.nearest_in_words else ""
        return f"None of {seeds:,} seeds searched matched, so a match is {rarity}.{nearest}"

    @property
    def remedy(self) -> str | None:
        """How to lose fewer matches to lookalikes."""
        if not self.lost:
            return None
        if self.common_stock:
            return (
                "Common stock can shut rare puzzles out: give them a bank of their own with --db, or search "
                "before you bank common stock."
            )
        return "They are like other matches, so another bank would not help. A larger board has more variety."

    @property
    def notes(self) -> list[str]:
        """Sentences about the stock that counts for its quota, and the matches that were not banked."""
        notes = []
        if self.job.stock:
            notes.append(f"Stock of other recipes that already matched gave {self.job.stock:,} of its quota.")
        if self.met_again:
            notes.append(f"It met {self.met_again:,} again that the bank already held, which is no loss.")
        if self.lost:
            notes.append(
                f"Matches lost to lookalikes: {self.lost:,} of {self.rarity.matches:,}. {self.remedy}"
            )
        return notes

    def to_dict(self) -> Json:
        rarity, miss = self.rarity, self.nearest
        return {
            "where": (self.job.search or {}).get("where"),
            "seeds": rarity.seeds,
            "matches": rarity.matches,
            "one_in": rarity.one_in,
            "one_in_interval": list(rarity.interval),
            "nearest": miss and {"feature": miss.feature, "value": miss.value},
            "from_stock": self.job.stock,
            "met_again": self.met_again,
            "lost_to_lookalikes": self.lost,
            "remedy": self.remedy,
        }
