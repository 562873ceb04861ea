"""Finds short proofs: deduces breadth first, then keeps only the deductions that the result needs.

A probe tries one technique at one place, and gives a step if that shows something new. Pruning replays probes
from earlier states, so each step that is kept is worded for the very position in which the player meets it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Generic, Protocol, Self, TypeVar

from puzzlefarm.steps import Move, Step

_MOST_COMPARED = 4
"""When several results are available at once, the proofs of at most this many are compared."""


class State(Protocol):
    def after(self, moves: Iterable[Move]) -> Self: ...


StateT = TypeVar("StateT", bound=State)
Probe = Callable[[StateT], Step | None]


def replay(state: StateT, probes: Sequence[Probe[StateT]]) -> list[Step]:
    """Return the steps that the probes give in turn, or none if the last of them gives none."""
    steps = []
    for probe in probes[:-1]:
        if step := probe(state):
            steps.append(step)
            state = state.after(step.moves)
    last = probes[-1](state)
    return [*steps, last] if last else []


class Derivation(Generic[StateT]):
    """A run of deductions, with the state before each and after the last."""

    def __init__(self, start: StateT) -> None:
        self.probes: list[Probe[StateT]] = []
        self.states = [start]

    def showing(self, probes: Iterable[Probe[StateT]], most: int | None = None) -> list[Probe[StateT]]:
        """Return the probes that give a step in the last state."""
        state = self.states[-1]
        return list(islice((probe for probe in probes if probe(state)), most))

    def extend(self, probes: Iterable[Probe[StateT]]) -> None:
        for probe in probes:
            if step := probe(self.states[-1]):
                self.probes.append(probe)
                self.states.append(self.states[-1].after(step.moves))

    def shortest_proof(self, goals: Iterable[Probe[StateT]]) -> list[Probe[StateT]]:
        """Return the fewest probes that lead from the start to one of `goals`, with that goal last."""
        return min(map(self._needed_for, goals), key=len)

    def _needed_for(self, goal: Probe[StateT]) -> list[Probe[StateT]]:
        """Find the earliest state from which the proof works. It needs the deduction that led there."""
        proof, end = [goal], len(self.probes)
        while not replay(self.states[0], proof):
            end = bisect_left(self.states, True, 1, end, key=lambda state: bool(replay(state, proof))) - 1
            proof.insert(0, self.probes[end])
        return proof


def refutation(
    start: StateT, tiers: Sequence[Sequence[Probe[StateT]]], faults: Sequence[Probe[StateT]]
) -> list[Probe[StateT]]:
    """Return the probes that lead to one of `faults`, or none. A tier is used when those before it stall."""
    derivation = Derivation(start)
    while not (broken := derivation.showing(faults, _MOST_COMPARED)):
        wave = next(filter(None, map(derivation.showing, tiers)), None)
        if wave is None:
            return []
        derivation.extend(wave)
    return derivation.shortest_proof(broken)


def steps_to_progress(
    start: StateT,
    tiers: Sequence[tuple[bool, Sequence[Probe[StateT]]]],
    what_if: Callable[[StateT], tuple[bool, Sequence[Probe[StateT]]]],
) -> list[Step]:
    """Return the next step that builds something, after the steps that rule out what it needs ruled out.

    A tier is whether its probes build, and those probes. `what_if` gives the tier to try when all others have
    stalled. If that stalls too, there are no steps.
    """
    derivation = Derivation(start)
    while True:
        for builds, probes in tiers:
            if wave := derivation.showing(probes, _MOST_COMPARED if builds else None):
                break
        else:
            builds, probes = what_if(derivation.states[-1])
            if not (wave := derivation.showing(probes)):
                return []
        if builds:
            return replay(start, derivation.shortest_proof(wave))
        derivation.extend(wave)
