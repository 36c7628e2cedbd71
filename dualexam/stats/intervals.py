"""95% intervals for scores whose cases come in clusters, and for paired differences between two runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

_FEW_SUCCESSES = 2.5
"""The number of successes up to which an exact bound replaces Wilson's."""
Z = NormalDist().inv_cdf(0.975)

Clusters = Sequence[Sequence[float]]
"""One category's scores, or differences of scores, by cluster."""


def wilson(p: float, n: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for a proportion `p` of `n` observations."""
    centre = p + Z**2 / (2 * n)
    half = Z * math.sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = ((centre + side * half) / (1 + Z**2 / n) for side in (-1, 1))
    return (0.0 if p == 0 else max(low, 0.0)), (1.0 if p == 1 else min(high, 1.0))


@dataclass(frozen=True)
class WeightedMean:
    """A weighted mean of categories, on a scale where 100 points are 1."""

    mean: float
    variance: float
    """The variance of the mean, estimated from the differences between clusters within each category."""
    clusters: float
    """The effective number of clusters: 1 over the sum of their squared weights."""


def weighted_mean(categories: Sequence[Clusters], weights: Sequence[float]) -> WeightedMean:
    """Return the weighted mean of the categories' means, with its cluster-robust variance."""
    total = variance = squared_weights = 0.0
    for clusters, weight in zip(categories, weights, strict=True):
        share, k = weight / sum(weights), len(clusters)
        n = sum(map(len, clusters))
        mean = sum(map(sum, clusters)) / 100 / n
        total += share * mean
        squared_weights += sum((share * len(cluster) / n) ** 2 for cluster in clusters)
        if k > 1:
            squares = sum((sum(cluster) / 100 - len(cluster) * mean) ** 2 for cluster in clusters)
            variance += share**2 * k / (k - 1) * squares / n**2
    return WeightedMean(total, variance, 1 / squared_weights)


def cluster_interval(categories: Sequence[Clusters], weights: Sequence[float]) -> tuple[float, float]:
    """Return Wilson's interval at an effective sample size, on the scale from 0 to 100.

    A few clusters say little about the variance, so it is shrunk toward its worst case: one observation per cluster.
    """
    found = weighted_mean(categories, weights)
    p, size = min(max(round(found.mean, 12), 0.0), 1.0), found.clusters
    if 0 < p < 1:
        evidence = size * min(p, 1 - p)
        size = max(size, (evidence + 2) / (evidence * found.variance / (p * (1 - p)) + 2 / size))
    low, high = wilson(p, size)
    return 100 * min(low, _floor_if_rare(p, size)), 100 * max(high, 1 - _floor_if_rare(1 - p, size))


@dataclass(frozen=True)
class PairedDifference:
    """The mean difference between two runs on the same cases, with its 95% interval and its two-sided p-value."""

    value: float
    interval: tuple[float, float] | None
    p: float | None


def paired(categories: Sequence[Clusters], weights: Sequence[float]) -> PairedDifference:
    """Return the paired difference, from each case's difference in score. A single cluster gives no interval."""
    from scipy.special import stdtr, stdtrit

    found = weighted_mean(categories, weights)
    freedom = found.clusters - 1
    if freedom < 1e-9:
        return PairedDifference(100 * found.mean, None, None)
    # The added term keeps a few clusters that happen to agree from claiming certainty.
    error = math.sqrt(found.variance + 1 / found.clusters**2)
    half = float(stdtrit(freedom, 0.975)) * error
    interval = 100 * max(found.mean - half, -1.0), 100 * min(found.mean + half, 1.0)
    return PairedDifference(100 * found.mean, interval, float(2 * stdtr(freedom, -abs(found.mean) / error)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Return p-values adjusted by Holm's method for the number of tests. None stays None, and is not counted."""
    ordered = sorted((p, position) for position, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, position) in enumerate(ordered):
        adjusted[position] = highest = max(highest, min(1.0, (len(ordered) - rank) * p))
    return adjusted


def _floor_if_rare(p: float, n: float) -> float:
    """Return the exact one-sided 95% bound after one or two successes, where Wilson's is too high.

    Otherwise return 1.
    """
    if not 0 < p * n <= _FEW_SUCCESSES or p == 1:
        return 1.0
    from scipy.special import betaincinv

    return float(betaincinv(p * n, n - p * n + 1, 0.05))
