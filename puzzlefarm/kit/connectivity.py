"""What hangs together, in plain Python."""

from collections.abc import Callable, Iterable
from typing import TypeVar

NodeT = TypeVar("NodeT")


def pieces(nodes: Iterable[NodeT], neighbours: Callable[[NodeT], Iterable[NodeT]]) -> list[list[NodeT]]:
    """The connected groups, in the order of their first nodes. A neighbour outside `nodes` is ignored."""
    left = dict.fromkeys(nodes, True)
    groups = []
    while left:
        group = [next(iter(left))]
        del left[group[0]]
        for node in group:
            group += [other for other in neighbours(node) if left.pop(other, False)]
        groups.append(group)
    return groups
