"""Says which chapter lacks which scores, when a ladder cannot be filled."""

from collections.abc import Sequence
from math import inf

from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm_publishing.ladders.assign import Lack
from puzzlefarm_publishing.ladders.candidates import Supply
from puzzlefarm_publishing.wording import counted


class Unmet(AnswerIsNo):
    """A lack that the supplies of its recipes could not make good."""

    def __init__(self, lack: Lack, supplies: Sequence[Supply]) -> None:
        super().__init__(_in_words(lack, supplies))
        self.place = lack.place


def _in_words(lack: Lack, supplies: Sequence[Supply]) -> str:
    place, (least, most) = lack.place, lack.bounds
    where = "The ladder" if place.chapter is None else f"Chapter {quoted(place.chapter)}"
    lacking = f"{where} lacks {counted(lack.count, 'level')} from level {place.level} on"
    scores = " and ".join(filter(None, (_edge(least, "at least", "above"), _edge(most, "at most", "below"))))
    found = [offer.candidate.score for supply in supplies for offer in supply.offers]
    recipes = ", ".join(supply.recipe for supply in supplies)
    if least > most:
        return f"{lacking}: no score is {scores}."
    if all(supply.obstacle for supply in supplies):
        return f"{lacking}. {supplies[0].obstacle}"
    offered = f"they score from {min(found):g} to {max(found):g}" if found else "none is new"
    return (
        f"{lacking}, with {f'a score {scores}' if scores else 'any score'} and unlike all others. "
        f"Of the puzzles of {recipes}, in the bank and from {sum(one.seeds for one in supplies):,} seeds, "
        f"{offered}."
    )


def _edge(bound: float, included: str, excluded: str) -> str | None:
    """A bound that leaves a score out lies a hair beside it."""
    if abs(bound) == inf:
        return None
    rounded = float(f"{bound:.12g}") if abs(bound) > 1e-300 else 0.0
    return f"{included if rounded == bound else excluded} {rounded:.12g}"
