"""Category scores and the indices over them. Scores run from 0 to 100, and a missing one is None, never 0.

Which runs can be ranked, and their ranks.

Reliability over repeats of the same cases.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from .intervals import cluster_interval

Weighting = Literal["case_weighted", "equal_domain", "overall"]


@dataclass(frozen=True)
class Category:
    domain: str
    name: str
    cases: int
    """The inventory's count, which is the category's weight."""
    score: float | None
    bounds: tuple[float, float]
    """The score if all that was planned and is missing scored 0, and 100."""
    clusters: tuple[tuple[float, ...], ...] = ()
    """The case scores behind it, if they are known."""


@dataclass(frozen=True)
class Index:
    value: float | None
    interval: tuple[float, float] | None
    bounds: tuple[float, float]


def category_from(
    domain: str, name: str, cases: int, planned: Iterable[tuple[str, Sequence[float | None]]]
) -> Category:
    """From each planned case's cluster and the scores of its repeats, which are averaged first."""
    clusters: dict[str, list[float]] = {}
    worst, best = [], []
    for cluster, repeats in planned:
        if scored := [score for score in repeats if score is not None]:
            clusters.setdefault(cluster, []).append(fmean(scored))
        worst.append(fmean(0.0 if score is None else score for score in repeats))
        best.append(fmean(100.0 if score is None else score for score in repeats))
    scores = [score for cluster in clusters.values() for score in cluster]
    mean = fmean(scores) if scores else None
    return Category(domain, name, cases, mean, (fmean(worst), fmean(best)), tuple(map(tuple, clusters.values())))


def category_weights(categories: Sequence[Category], weighting: Weighting) -> list[float]:
    """Relative weights: they do not add up to 1."""
    if weighting == "overall":
        return [1.0] * len(categories)
    in_domain: Counter[str] = Counter()
    for each in categories:
        in_domain[each.domain] += each.cases
    return [each.cases / (in_domain[each.domain] if weighting == "equal_domain" else 1) for each in categories]


def weighted_index(categories: Sequence[Category], weighting: Weighting) -> Index:
    """The value is over the categories that have a score; the bounds are over all of them."""
    worst, best = (
        _mean([each.bounds[side] for each in categories], category_weights(categories, weighting)) for side in (0, 1)
    )
    scored = [each for each in categories if each.score is not None]
    if not scored:
        return Index(None, None, (worst, best))
    shares = category_weights(scored, weighting)
    value = _mean([each.score or 0.0 for each in scored], shares)
    has_cases = all(each.clusters for each in scored)
    interval = cluster_interval([each.clusters for each in scored], shares) if has_cases else None
    return Index(value, interval, (worst, best))


def _mean(values: Sequence[float], shares: Sequence[float]) -> float:
    """Never outside the values, so that rounding cannot turn a perfect score into 99.99999999999999."""
    return min(max(fmean(values, shares), min(values)), max(values))


MOST_MISSING = 0.02


def misses_little(planned: int, scored: int) -> bool:
    return planned - scored <= MOST_MISSING * planned


def ranks(lower_bounds: Sequence[float]) -> list[int]:
    """From 1 for the best. Ties share a rank."""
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
