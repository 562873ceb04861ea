"""What the page says of one recipe."""

from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from monitoring.charts import Chart, dryness_chart, score_chart, yield_chart
from puzzlefarm import outcomes
from puzzlefarm.figures import cpu_time, percent, roughly
from storage.tables import Tally
from storage.tallies import curve_of, forecast_of

_NEXT_TO_NONE = 20


class Stage(NamedTuple):
    """One bar of the funnel: what is left at a stage, or what an outcome takes from it."""

    kind: Literal["kept", "lost", "fault"]
    name: str
    tries: int
    start: float
    share: float


@dataclass(frozen=True)
class RecipeCard:
    tally: Tally
    dry_share: float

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
    def funnel(self) -> list[Stage]:
        counts, left = outcomes.in_order(self.tally.outcomes), self.tries
        rejections = [name for name in counts if name not in outcomes.SOUND]
        repeats = [name for name in (outcomes.DUPLICATE, outcomes.LOOKALIKE) if name in counts]
        stages = []
        for kept, losses in (("Tries", rejections), ("Sound", repeats), ("Banked", [])):
            stages.append(Stage("kept", kept, left, 0, left / self.tries))
            for name in losses:
                left -= counts[name]
                is_fault = name in (outcomes.FAILED_CHECK, outcomes.CRASHED)
                stages.append(
                    Stage(
                        "fault" if is_fault else "lost",
                        name,
                        counts[name],
                        left / self.tries,
                        counts[name] / self.tries,
                    )
                )
        return stages

    @property
    def outlook(self) -> str:
        forecast = forecast_of(self.tally)
        if forecast is None:
            return "Too few have been made for a forecast."
        holds, new = forecast.holds(self.dry_share), f"{percent(forecast.share)} of those made now are new"
        if holds == inf:
            return f"{new}, with no sign of running dry." if forecast.scale == inf else f"{new}."
        if holds < _NEXT_TO_NONE:
            return f"{new}. It has {'all but ' if holds else ''}run dry."
        # Half of what is left, since the last few cost without bound.
        cost = cpu_time(forecast.made_for(holds / 2) * self.tally.cpu_seconds / self.made)
        more, half = roughly(holds), roughly(holds / 2)
        return f"{new}. It holds about {more} more, and the next {half} would take {cost} of CPU."

    @property
    def yield_chart(self) -> Chart | None:
        return yield_chart(self.tally.timeline)

    @property
    def dryness_chart(self) -> Chart | None:
        return dryness_chart(curve_of(self.tally), forecast_of(self.tally))

    @property
    def score_chart(self) -> Chart | None:
        return score_chart(self.tally.scores)
