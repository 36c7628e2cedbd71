"""95% intervals for scores whose cases come in clusters."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean

Z = NormalDist().inv_cdf(0.975)


def wilson(p: float, n: float) -> tuple[float, float]:
    centre = p + Z**2 / (2 * n)
    half = Z * math.sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = ((centre + side * half) / (1 + Z**2 / n) for side in (-1, 1))
    return (0.0 if p == 0 else max(low, 0.0)), (1.0 if p == 1 else min(high, 1.0))


def cluster_interval(categories: Sequence[Sequence[Sequence[float]]], weights: Sequence[float]) -> tuple[float, float]:
    """For a weighted mean of categories, each a list of clusters of scores from 0 to 100.

    It is Wilson's interval at an effective sample size. The variance between clusters is shrunk toward its worst
    case, one observation per cluster, because a few clusters say little about it.
    """
    p = variance = squared_weights = 0.0
    for clusters, weight in zip(categories, weights, strict=True):
        share, k = weight / sum(weights), len(clusters)
        n = sum(map(len, clusters))
        mean = fmean(score / 100 for cluster in clusters for score in cluster)
        p += share * mean
        squared_weights += sum((share * len(cluster) / n) ** 2 for cluster in clusters)
        if k > 1:
            spread = sum((sum(cluster) / 100 - len(cluster) * mean) ** 2 for cluster in clusters)
            variance += share**2 * k / (k - 1) * spread / n**2
    p, size = min(max(round(p, 12), 0.0), 1.0), 1 / squared_weights
    if 0 < p < 1:
        evidence = size * min(p, 1 - p)
        size = max(size, (evidence + 2) / (evidence * variance / (p * (1 - p)) + 2 / size))
    low, high = wilson(p, size)
    return 100 * low, 100 * high
