"""Category scores, the indices that average them, ranks, and reliability over repeats.

Scores run from 0 to 100. A missing score is None, and never 0.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Literal

from .intervals import Clusters, cluster_interval

Weighting = Literal["case_weighted", "equal_domain", "overall"]
"""How an index weights categories: by their cases, by their cases within domains of equal weight, or all equally."""

MAX_MISSING_SHARE = 0.02
"""The largest share of its planned scores that a run may lack and still be ranked."""


@dataclass(frozen=True)
class Category:
    """A run's score in one category."""

    domain: str
    name: str
    cases: int
    """The number of cases that the inventory has in it, which is the category's weight."""
    score: float | None
    bounds: tuple[float, float]
    """The scores that it would have if every planned episode without a score had scored 0, and 100."""
    clusters: tuple[tuple[float, ...], ...] = ()
    """The scores of its cases by cluster, if they are known."""
    tasks: Sequence[Clusters] = ()
    """The same scores by task, and within a task by the independent draws that fresh seeds would replace."""


@dataclass(frozen=True)
class Index:
    """A weighted mean of categories, with its 95% interval and its bounds."""

    value: float | None
    interval: tuple[float, float] | None
    """The interval for tasks of this kind."""
    bounds: tuple[float, float]
    fresh_seeds: tuple[float, float] | None = None
    """The interval for these same tasks with fresh seeds."""


def category_from(
    domain: str, name: str, cases: int, planned: Iterable[tuple[str, Sequence[float | None]]]
) -> Category:
    """Build a category from each planned case's cluster and the scores of its repeats. Repeats are averaged first.

    A cluster named `TASK#N` is one draw of a task. Any other cluster is a task, and each of its cases is a draw.
    """
    clusters: dict[str, list[float]] = {}
    worst, best = [], []
    for cluster, repeats in planned:
        if scored := [score for score in repeats if score is not None]:
            clusters.setdefault(cluster, []).append(fmean(scored))
        worst.append(fmean([0.0 if score is None else score for score in repeats]))
        best.append(fmean([100.0 if score is None else score for score in repeats]))
    draws: dict[str, list[Sequence[float]]] = {}
    for cluster, own in clusters.items():
        draws.setdefault(cluster.partition("#")[0], []).extend([own] if "#" in cluster else zip(own))
    # A task with one draw says nothing of its own variance, so then the category is taken as a single task.
    tasks = [*draws.values()] if all(len(own) > 1 for own in draws.values()) else [[*chain(*draws.values())]]
    scores = [score for cluster in clusters.values() for score in cluster]
    mean = fmean(scores) if scores else None
    return Category(domain, name, cases, mean, (fmean(worst), fmean(best)), tuple(map(tuple, clusters.values())), tasks)


def category_weights(categories: Sequence[Category], weighting: Weighting) -> list[float]:
    """Return the relative weight of each category. The weights do not add up to 1."""
    if weighting == "overall":
        return [1.0] * len(categories)
    in_domain: Counter[str] = Counter()
    for each in categories:
        in_domain[each.domain] += each.cases
    return [each.cases / (in_domain[each.domain] if weighting == "equal_domain" else 1) for each in categories]


def weighted_index(categories: Sequence[Category], weighting: Weighting) -> Index:
    """Return the index of some categories. Its value covers those that have a score, and its bounds cover all."""
    worst, best = (
        _mean([each.bounds[side] for each in categories], category_weights(categories, weighting)) for side in (0, 1)
    )
    scored = [each for each in categories if each.score is not None]
    if not scored:
        return Index(None, None, (worst, best))
    shares = category_weights(scored, weighting)
    value = _mean([each.score or 0.0 for each in scored], shares)
    interval = cluster_interval([each.clusters for each in scored], shares) if all(e.clusters for e in scored) else None
    per_case = [(e, share / sum(map(len, e.clusters))) for e, share in zip(scored, shares, strict=True) if e.tasks]
    sizes = [share * sum(map(len, task)) for each, share in per_case for task in each.tasks]
    fresh_seeds = cluster_interval([task for each in scored for task in each.tasks], sizes) if sizes else None
    return Index(value, interval, (worst, best), fresh_seeds)


def has_enough_scores(planned: int, scored: int) -> bool:
    """Return whether few enough scores are missing for a run to be ranked."""
    return planned - scored <= MAX_MISSING_SHARE * planned


def ranks(lower_bounds: Sequence[float]) -> list[int]:
    """Return the rank of each value, from 1 for the highest. Ties share a rank."""
    return [1 + sum(other > value + 1e-9 for other in lower_bounds) for value in lower_bounds]


def pass_k(successes: Sequence[int], repeats: int) -> Iterator[float]:
    """Yield, for each k from 1, the chance that k of a case's repeats all succeeded, averaged over the cases.

    The k repeats are drawn without replacement.
    """
    chances = [1.0] * len(successes)
    for drawn in range(repeats):
        left = zip(chances, successes, strict=True)
        chances = [chance * max(count - drawn, 0) / (repeats - drawn) for chance, count in left]
        yield fmean(chances)


def _mean(values: Sequence[float], shares: Sequence[float]) -> float:
    """Return a weighted mean, clamped to the values' range so that rounding cannot turn 100 into 99.99999999999999."""
    return min(max(fmean(values, shares), min(values)), max(values))
