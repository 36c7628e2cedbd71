"""Reports an agent's score by level, and the level at which its success falls to one half."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from dualexam.core import Case, GradedRun
from dualexam.core.results import Figure, Table
from dualexam.stats.intervals import Z

_MARGIN = 1.0
"""How far below the lowest level of a run, and above its highest, the half-success level is looked for."""
_SLOPES = np.geomspace(0.1, 4.0, 60)
"""The slopes that are tried, in log odds for each level. At 4, success falls from 88% to 12% within one level."""

Outcome = tuple[str, int, float]
"""A case's cluster, its level, and its share of successful repeats."""


@dataclass(frozen=True)
class HalfLevel:
    """The level at which success falls to one half, with its 95% interval."""

    value: float
    low: float
    high: float
    played: tuple[float, float]
    """The lowest and the highest level that was played. Beyond them the curve is a guess, so no number is shown."""

    def __str__(self) -> str:
        bottom, top = self.played
        value, low, high = (
            f"under {bottom:g}" if each < bottom else f"over {top:g}" if each > top else f"{each:.1f}"
            for each in (self.value, self.low, self.high)
        )
        return f"{value} [{low}, {high}]"


def half_level(outcomes: Sequence[Outcome]) -> HalfLevel | None:
    """Fit a falling logistic curve to success by level. Return None unless there are two levels.

    The interval is from the profile likelihood. It is widened by as much as the cases of a cluster err together.
    """
    clusters = np.unique([cluster for cluster, _, _ in outcomes], return_inverse=True)[1]
    levels, successes = (np.array([each[part] for each in outcomes], float) for part in (1, 2))
    distinct = np.unique(levels)
    if len(distinct) < 2:
        return None
    bottom, top = float(distinct[0] - _MARGIN), float(distinct[-1] + _MARGIN)
    middles = np.linspace(bottom, top, 1 + round((top - bottom) * 20))
    wins, losses = (
        np.array([each[levels == level].sum() for level in distinct]) for each in (successes, 1 - successes)
    )
    odds = _SLOPES[None, :, None] * (middles[:, None, None] - distinct)
    likelihood = -(wins * np.logaddexp(0, -odds) + losses * np.logaddexp(0, odds)).sum(axis=2)
    best, slope = np.unravel_index(likelihood.argmax(), likelihood.shape)
    chances = 1 / (1 + np.exp(_SLOPES[slope] * (levels - middles[best])))
    errors, count = np.bincount(clusters, successes - chances), int(clusters.max()) + 1
    widening = max(1.0, (errors**2).sum() / (chances * (1 - chances)).sum() * count / max(count - 2, 1))
    profile = likelihood.max(axis=1)
    within = middles[2 * (profile.max() - profile) <= Z**2 * widening]
    value, low, high = (round(float(each), 2) for each in (middles[best], within[0], within[-1]))
    return HalfLevel(value, low, high, (bottom + _MARGIN, top - _MARGIN))


def level_tables(run: GradedRun) -> tuple[list[Table], dict[str, float]]:
    """Return the tables of a run that has several levels, and its half-success level as metrics."""

    def successes(case: Case) -> list[float | None]:
        return [100.0 * bool(each.success) if each else None for each in run.scored(case)]

    by_level: dict[int, list[Case]] = {}
    for case in run.cases:
        if case.spec.level:
            by_level.setdefault(case.spec.level, []).append(case)
    if len(by_level) < 2:
        return [], {}
    rows: list[tuple[str | Figure, ...]] = [
        (str(level), run.figure(run.scores, cases)) for level, cases in sorted(by_level.items())
    ]
    known = (
        (case, level, [each for each in successes(case) if each is not None])
        for level in by_level
        for case in by_level[level]
    )
    half = half_level([(case.cluster, level, fmean(found) / 100) for case, level, found in known if found])
    rows.append(("half success at", str(half or "-")))
    note = "A level's score is the mean of its categories. The last row is where a fitted curve of success passes 50%."
    table = Table(title="Score by level", columns=("level", "score (cases)"), rows=tuple(rows), note=note)
    metrics = {"half_level": half.value, "half_level_low": half.low, "half_level_high": half.high} if half else {}
    return [table], metrics
