"""A limit on a kernel's work. It counts steps, not time, so work ends at the same point on every machine.

Example:
    >>> from numba import njit
    >>> @njit
    ... def search():
    ...     budget = budget_of(10)
    ...     while not is_spent(budget):
    ...         spend(budget, 4)
    ...     return steps_left(budget)
    >>> search()
    -2
"""

from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

Budget = Slots[int]
"""One slot, which holds the number of steps left."""


@inlined
def budget_of(steps: int) -> Budget:
    """Return a new budget of `steps`, which lasts until the calling kernel returns."""
    budget = slots(1, steps)
    budget[0] = steps
    return budget


@kernel
def spend(budget: Budget, steps: int) -> None:
    """Subtract `steps` from the budget."""
    budget[0] -= steps


@kernel
def is_spent(budget: Budget) -> bool:
    """Return whether more steps have been spent than the budget allowed."""
    return budget[0] < 0


@kernel
def steps_left(budget: Budget) -> int:
    """Return the steps that remain. The number is negative once the budget is spent."""
    return budget[0]
