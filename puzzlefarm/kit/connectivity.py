"""Connected components of a graph, in plain Python."""

from collections.abc import Callable, Iterable
from typing import TypeVar

NodeT = TypeVar("NodeT")


def pieces(nodes: Iterable[NodeT], neighbours: Callable[[NodeT], Iterable[NodeT]]) -> list[list[NodeT]]:
    """Return the connected components, in the order of their first nodes.

    Parameters:
        nodes: The graph's nodes, which must be hashable.
        neighbours: Returns a node's neighbours. Any that is not in `nodes` is ignored.

    Example:
        >>> pieces([1, 2, 5, 3], lambda number: (number - 1, number + 1))
        [[1, 2, 3], [5]]
    """
    left = dict.fromkeys(nodes, True)
    groups = []
    while left:
        group = [next(iter(left))]
        del left[group[0]]
        for node in group:
            group += [other for other in neighbours(node) if left.pop(other, False)]
        groups.append(group)
    return groups
