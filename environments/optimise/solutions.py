"""A solution is a flat list of numbers. These check its form."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


class BreachError(ValueError):
    """The message tells the agent which rule its solution breaks."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BreachError(otherwise)


def sized(numbers: Numbers, count: int) -> Numbers:
    require(len(numbers) == count, f"it has {len(numbers)} numbers, not {count}")
    return numbers


def whole(numbers: Numbers, below: int, what: str) -> NDArray[np.int64]:
    require(np.isin(numbers, np.arange(below)).all(), f"each {what} must be a whole number from 0 to {below - 1}")
    return numbers.astype(np.int64)


def distances(points: Numbers) -> Numbers:
    """Between each two, in the order of `np.triu_indices`."""
    a, b = np.triu_indices(len(points), 1)
    return np.asarray(np.hypot(*(points[a] - points[b]).T))
