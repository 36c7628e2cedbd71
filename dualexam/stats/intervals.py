"""95% intervals for scores whose cases come in clusters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

_FEW = 2.5
Z = NormalDist().inv_cdf(0.975)


def wilson(p: float, n: float) -> tuple[float, float]:
    centre = p + Z**2 / (2 * n)
    half = Z * math.sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = ((centre + side * half) / (1 + Z**2 / n) for side in (-1, 1))
    return (0.0 if p == 0 else max(low, 0.0)), (1.0 if p == 1 else min(high, 1.0))


Clusters = Sequence[Sequence[float]]
"""One category's scores, or differences of scores, by cluster."""


@dataclass(frozen=True)
class Estimate:
    """A weighted mean of categories, on a scale where 100 points are 1."""

    mean: float
    variance: float
    """Between clusters, within each category."""
    clusters: float
    """The effective number: 1 over the sum of their squared weights."""


def estimate(categories: Sequence[Clusters], weights: Sequence[float]) -> Estimate:
    total = variance = squared_weights = 0.0
    for clusters, weight in zip(categories, weights, strict=True):
        share, k = weight / sum(weights), len(clusters)
        n = sum(map(len, clusters))
        mean = sum(map(sum, clusters)) / 100 / n
        total += share * mean
        squared_weights += sum((share * len(cluster) / n) ** 2 for cluster in clusters)
        if k > 1:
            spread = sum((sum(cluster) / 100 - len(cluster) * mean) ** 2 for cluster in clusters)
            variance += share**2 * k / (k - 1) * spread / n**2
    return Estimate(total, variance, 1 / squared_weights)


def cluster_interval(categories: Sequence[Clusters], weights: Sequence[float]) -> tuple[float, float]:
    """Wilson's interval at an effective sample size, from 0 to 100.

    The variance is shrunk toward its worst case, one observation per cluster, because a few clusters say little of it.
    """
    found = estimate(categories, weights)
    p, size = min(max(round(found.mean, 12), 0.0), 1.0), found.clusters
    if 0 < p < 1:
        evidence = size * min(p, 1 - p)
        size = max(size, (evidence + 2) / (evidence * found.variance / (p * (1 - p)) + 2 / size))
    low, high = wilson(p, size)
    return 100 * min(low, _floor_if_rare(p, size)), 100 * max(high, 1 - _floor_if_rare(1 - p, size))


def _floor_if_rare(p: float, n: float) -> float:
    """After one or two successes Wilson's lower end is too high, so the exact one-sided 95% bound stands in."""
    if not 0 < p * n <= _FEW or p == 1:
        return 1.0
    from scipy.special import betaincinv

    return float(betaincinv(p * n, n - p * n + 1, 0.05))
