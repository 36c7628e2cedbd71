"""How far labellers agree beyond chance: Cohen's kappa and Krippendorff's alpha."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Scale = Literal["nominal", "ordinal", "interval"]
Counts = NDArray[np.float64]
"""A table of counts. Its last two axes are the two labels of a pair."""
_DRAWS = 4000
"""The number of bootstrap samples."""
_PRIOR = 2.0
"""The number of imagined units that are added across the table, so that full agreement still has an interval."""


@dataclass(frozen=True)
class Agreement:
    """A measure of agreement, with its 95% interval and the number of units that were labelled."""

    value: float | None
    """The measure, or None if chance alone would always agree, as it does when only one label was ever given."""
    interval: tuple[float, float] | None
    units: int


def kappa(pairs: Sequence[tuple[Any, Any]], clusters: Sequence[Hashable] | None = None) -> Agreement:
    """Return Cohen's kappa, from two labellers' labels of each unit. Units of one cluster are resampled together."""
    labels = sorted({label for pair in pairs for label in pair})
    tables = np.zeros((len(pairs), len(labels), len(labels)))
    for table, (first, second) in zip(tables, pairs, strict=True):
        table[labels.index(first), labels.index(second)] = 1
    return _estimate(_kappa, tables, clusters)


def kappa_of_counts(tables: Sequence[Sequence[Sequence[int]]]) -> Agreement:
    """Return Cohen's kappa, from a table of counts for each cluster. Rows and columns are the two labellers' labels."""
    counts = np.array(tables, float)
    used = np.flatnonzero(counts.sum((0, 1)) + counts.sum((0, 2)))
    found = _estimate(_kappa, counts[:, used][:, :, used], None)
    return Agreement(found.value, found.interval, int(counts.sum()))


def alpha(
    units: Sequence[Sequence[Any]], level: Scale = "nominal", clusters: Sequence[Hashable] | None = None
) -> Agreement:
    """Return Krippendorff's alpha, from the labels that each unit got from any number of labellers.

    A unit with fewer than two labels is left out. Units of one cluster are resampled together.
    """
    paired = [index for index, unit in enumerate(units) if len(unit) > 1]
    labels = sorted({label for index in paired for label in units[index]})
    tables = np.zeros((len(paired), len(labels), len(labels)))
    for table, index in zip(tables, paired, strict=True):
        counts = np.array([units[index].count(label) for label in labels])
        table += (np.outer(counts, counts) - np.diag(counts)) / (counts.sum() - 1)
    kept = clusters and [clusters[index] for index in paired]
    return _estimate(lambda table: _alpha(table, level, labels), tables, kept)


def _kappa(table: Counts) -> Counts:
    shares = table / table.sum((-2, -1), keepdims=True)
    chance = (shares.sum(-1) * shares.sum(-2)).sum(-1)
    return np.asarray((np.trace(shares, axis1=-2, axis2=-1) - chance) / (1 - chance))


def _alpha(coincidences: Counts, level: Scale, labels: Sequence[Any]) -> Counts:
    totals = coincidences.sum(-1)
    if level == "nominal":
        distances = 1 - np.eye(len(labels))
    else:
        places = totals.cumsum(-1) - totals / 2 if level == "ordinal" else np.array(labels, float)
        distances = (places[..., :, None] - places[..., None, :]) ** 2
    expected = totals[..., :, None] * totals[..., None, :] / (totals.sum(-1) - 1)[..., None, None]
    return np.asarray(1 - (coincidences * distances).sum((-2, -1)) / (expected * distances).sum((-2, -1)))


def _estimate(statistic: Callable[[Counts], Counts], tables: Counts, clusters: Sequence[Hashable] | None) -> Agreement:
    """Return a statistic with a Bayesian bootstrap interval.

    An ordinary one would be 1 to 1 for ten units that agree.
    """
    units, labels = tables.shape[:2]
    if labels < 2:
        return Agreement(None, None, units)
    value = float(statistic(tables.sum(0)))
    pooled: dict[Hashable, Counts] = {}
    for cluster, table in zip(clusters or range(units), tables, strict=True):
        pooled[cluster] = pooled.get(cluster, 0) + table
    rng = np.random.default_rng(0)
    drawn = np.tensordot(rng.exponential(size=(_DRAWS, len(pooled))), np.array(list(pooled.values())), 1)
    drawn += rng.gamma(_PRIOR / labels**2, size=drawn.shape) * tables.sum() / len(pooled)
    low, high = np.quantile(statistic(drawn), (0.025, 0.975))
    return Agreement(value, (max(min(float(low), value), -1.0), max(float(high), value)), units)
