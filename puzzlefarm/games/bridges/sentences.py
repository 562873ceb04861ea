"""Puts the solver's deductions into words for a player."""

from collections.abc import Mapping
from typing import NamedTuple

from puzzlefarm.games.bridges.grades import CLOSED_GROUP, COUNTING, CROSSING, ISOLATED_PAIR, ONLY_LINK
from puzzlefarm.games.bridges.techniques import FAULT_KINDS
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.wording import square_name

BRIDGES = ("no bridge", "one bridge", "two bridges")
_FAULTS = (
    "{} would get too many bridges",
    "{} could not get enough bridges",
    "a bridge from {} would cross another",
    "the islands could not all be joined",
)


class Deduction(NamedTuple):
    """A proof that the span from `a` to `b` has between `low` and `high` bridges."""

    a: Cell
    b: Cell
    low: int
    high: int
    builds: bool
    """Whether the deduction raised `low`."""
    technique: int
    cause: int


def sentence_of(islands: Mapping[Cell, int], step: Deduction) -> str:
    between = span_name(islands, step.a, step.b)
    at_least = ("at least " if step.low < step.high else "") + BRIDGES[step.low]
    ruled_out = f"{'Two bridges' if step.high else 'A bridge'} {between}"
    if step.technique == COUNTING:
        island = list(islands)[step.cause]
        elsewhere = islands[island] - step.low
        room = f"at most {elsewhere} of its bridges" if elsewhere else "no bridge"
        other = _named(islands, step.b if island == step.a else step.a)
        subject = _named(islands, island).capitalize()
        return f"{subject} can send {room} elsewhere, so it has {at_least} to {other}."
    if step.technique == CROSSING:
        return f"{ruled_out} would cross one that is already there."
    if step.technique == ISOLATED_PAIR:
        return f"{ruled_out} would cut that pair off from the other islands."
    if step.technique == CLOSED_GROUP:
        return f"{ruled_out} would complete a group and cut it off from the other islands."
    if step.technique == ONLY_LINK:
        return f"The islands can only all be joined with a bridge {between}."
    where, kind = divmod(step.cause, FAULT_KINDS)
    fault = _FAULTS[kind].format(_named(islands, list(islands)[where]))
    supposed = step.low - 1 if step.builds else step.high + 1
    verdict = at_least if step.builds else "at most one bridge" if step.high else "no bridge"
    return f"Suppose {BRIDGES[supposed]} {between}: then in the end {fault}. So they share {verdict}."


def _named(islands: Mapping[Cell, int], cell: Cell) -> str:
    return f"the {islands[cell]} in {square_name(cell)}"


def span_name(islands: Mapping[Cell, int], a: Cell, b: Cell) -> str:
    return f"between {_named(islands, a)} and {_named(islands, b)}"
