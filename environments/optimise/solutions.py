"""Checks and helpers that the tasks share. A solution is a flat list of numbers."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


class InvalidSolutionError(ValueError):
    """A solution breaks a rule. The message tells the agent which one."""


def require(holds: object, otherwise: str) -> None:
    """Raise `InvalidSolutionError` with the message `otherwise`, unless `holds` is true."""
    if not holds:
        raise InvalidSolutionError(otherwise)


def of_length(numbers: Numbers, count: int) -> Numbers:
    """Return the numbers, after checking that there are `count` of them."""
    require(len(numbers) == count, f"it has {len(numbers)} numbers, not {count}")
    return numbers


def as_indices(numbers: Numbers, below: int, what: str) -> NDArray[np.int64]:
    """Return the numbers as integers, after checking that each is from 0 to `below` - 1. `what` names one."""
    require(np.isin(numbers, np.arange(below)).all(), f"each {what} must be a whole number from 0 to {below - 1}")
    return numbers.astype(np.int64)


def distances(points: Numbers) -> Numbers:
    """Return the distance between each pair of points, in the order of `np.triu_indices`."""
    a, b = np.triu_indices(len(points), 1)
    return np.asarray(np.hypot(*(points[a] - points[b]).T))
