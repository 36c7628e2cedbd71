"""Paired differences between two runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .intervals import Clusters, estimate


@dataclass(frozen=True)
class Difference:
    value: float
    interval: tuple[float, float] | None
    p: float | None


def paired(categories: Sequence[Clusters], weights: Sequence[float]) -> Difference:
    """From each case's difference in score. One cluster alone gives no interval."""
    from scipy.special import stdtr, stdtrit

    found = estimate(categories, weights)
    freedom = found.clusters - 1
    if freedom < 1e-9:
        return Difference(100 * found.mean, None, None)
    # The added term keeps a few clusters that happen to agree from claiming certainty.
    error = math.sqrt(found.variance + 1 / found.clusters**2)
    half = float(stdtrit(freedom, 0.975)) * error
    interval = 100 * max(found.mean - half, -1.0), 100 * min(found.mean + half, 1.0)
    return Difference(100 * found.mean, interval, float(2 * stdtr(freedom, -abs(found.mean) / error)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted for how many were tested."""
    ordered = sorted((p, position) for position, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, position) in enumerate(ordered):
        adjusted[position] = highest = max(highest, min(1.0, (len(ordered) - rank) * p))
    return adjusted
