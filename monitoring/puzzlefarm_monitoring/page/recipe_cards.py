"""Computes the figures and charts that the page shows for one recipe."""

from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm.rendering.numbers import cpu_time, percent, rough_range, roughly
from puzzlefarm_jobs.reports.searches import Rarity
from puzzlefarm_monitoring.page.charts import Chart, dryness_chart, score_chart, yield_chart
from puzzlefarm_storage.queries.curves import curve_of, forecast_of
from puzzlefarm_storage.queries.tallies import Recent
from puzzlefarm_storage.tables import Tally

_FEW = 20


class Stage(NamedTuple):
    """One bar of the funnel: the tries that reach a stage, or those lost to one outcome."""

    kind: Literal["kept", "lost", "fault"]
    name: str
    tries: int
    start: float
    share: float


class Shares(NamedTuple):
    tries: int
    yield_: float
    acceptance: float


@dataclass(frozen=True)
class RecipeCard:
    tally: Tally
    dry_share: float
    rarity: Rarity | None = None
    """It is set for a filtered recipe, whose card shows this in place of yield."""

    @property
    def tries(self) -> int:
        return sum(self.tally.outcomes.values())

    @property
    def made(self) -> int:
        return outcomes.made(self.tally.outcomes)

    @property
    def accepted(self) -> int:
        return self.tally.outcomes.get(outcomes.ACCEPTED, 0)

    @property
    def yield_interval(self) -> tuple[float, float]:
        return outcomes.wilson_interval(self.made, self.tries)

    @property
    def recent(self) -> Shares | None:
        """Return the recent yield and acceptance, or None if they would repeat the lifetime figures."""
        tries, made, accepted = Recent(self.tally.recent).totals()
        return Shares(tries, made / tries, accepted / tries) if 0 < tries < self.tries else None

    @property
    def funnel(self) -> list[Stage]:
        """Return the bars that lead from all tries, through sound puzzles, to banked ones."""
        counts, left = outcomes.in_order(self.tally.outcomes), self.tries
        rejections = [name for name in counts if name not in outcomes.SOUND]
        repeats = [name for name in (outcomes.DUPLICATE, outcomes.LOOKALIKE) if name in counts]
        stages, sound = [], "Matches" if self.rarity else "Sound"
        for kept, losses in (("Tries", rejections), (sound, repeats), ("Banked", [])):
            stages.append(Stage("kept", kept, left, 0, left / self.tries))
            for name in losses:
                left -= counts[name]
                is_fault = name in (outcomes.FAILED_CHECK, outcomes.CRASHED)
                start, share = left / self.tries, counts[name] / self.tries
                stages.append(Stage("fault" if is_fault else "lost", name, counts[name], start, share))
        return stages

    @property
    def outlook(self) -> str:
        """Describe the forecast of how many more puzzles the recipe can give."""
        forecast = forecast_of(self.tally)
        if forecast is None and self.rarity:
            return "There are too few new matches for a forecast."
        if forecast is None:
            since = " since the recipe or the live puzzles changed" if self.has_restarted else ""
            return f"Too few have been made{since} for a forecast."
        least, most = forecast.holds_between(self.dry_share)
        if not most:
            return "It has run dry, and holds no more."
        new = f"{percent(forecast.share)} of {'its matches' if self.rarity else 'those made'} now are new."
        if most == inf:
            unsure = " There is no forecast until that share surely falls."
            return new + unsure if forecast.scale == inf else new
        holds = f"{new} It holds {rough_range(least, most)} more"
        if least < _FEW:
            return f"{holds}."
        # The cost is for the low end of the range, since the last few puzzles cost without bound.
        cost = cpu_time(forecast.made_for(least) * self.tally.cpu_seconds / self.made)
        return f"{holds}, and the next {roughly(least)} would take about {cost} of CPU."

    @property
    def has_restarted(self) -> bool:
        """Return whether the curve started again, after a change to the recipe or the live puzzles."""
        return curve_of(self.tally)[-1][0] < self.made

    @property
    def yield_chart(self) -> Chart | None:
        return yield_chart(self.tally.timeline, is_search=bool(self.rarity))

    @property
    def dryness_chart(self) -> Chart | None:
        return dryness_chart(curve_of(self.tally), forecast_of(self.tally), self.dry_share)

    @property
    def score_chart(self) -> Chart | None:
        return score_chart(self.tally.scores)
