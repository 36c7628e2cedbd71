"""A shortest way through a world's states, by A*."""

import heapq
import itertools
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

A = TypeVar("A")
S = TypeVar("S")
MOST_STATES = 3000


def shortest(
    start: S,
    onward: Callable[[S], Iterable[tuple[A, S]]],
    least: Callable[[S], int],
    likeness: Callable[[S], Hashable],
) -> list[A] | None:
    """`least` never overstates the steps that are left, and is 0 only at the goal. None if it is too far to find."""
    order, fewest = itertools.count(), {likeness(start): 0}
    waiting: list[tuple[int, int, int, S, list[A]]] = [(least(start), least(start), next(order), start, [])]
    for _ in range(MOST_STATES):
        if not waiting:
            break
        _, left, _, state, way = heapq.heappop(waiting)
        if left == 0:
            return way
        for action, after in onward(state):
            if len(way) + 1 < fewest.get(key := likeness(after), len(way) + 2):
                fewest[key], left = len(way) + 1, least(after)
                heapq.heappush(waiting, (len(way) + 1 + left, left, next(order), after, [*way, action]))
    return None
