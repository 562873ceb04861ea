"""A bound on a kernel's work, counted in steps so that it ends at the same point on every machine."""

from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

Budget = Slots[int]
"""One slot: the steps left. It goes below zero once the budget is spent."""


@inlined
def budget_of(steps: int) -> Budget:
    budget = slots(1, steps)
    budget[0] = steps
    return budget


@kernel
def spend(budget: Budget, steps: int) -> None:
    budget[0] -= steps


@kernel
def is_spent(budget: Budget) -> bool:
    return budget[0] < 0


@kernel
def steps_left(budget: Budget) -> int:
    return budget[0]
