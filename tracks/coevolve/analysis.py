"""Turns an experiment's points into curves, paired differences and correlations. The seed is the unit of each interval.

Each seed has its own training and its own test cases, so the intervals cover both.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import correlation, fmean, variance
from typing import Literal, NamedTuple

from scipy.special import stdtr, stdtrit

from dualexam.core import Frozen
from dualexam.core.results import Figure, Table
from dualexam.stats.intervals import holm

from .exam import ARMS, ArmName
from .experiment import Point, Scores


class Measure(NamedTuple):
    """One of the numbers that are followed from round to round."""

    title: str
    track: str
    """The track on whose cases it is measured."""
    lowest: float = 0.0


MEASURES = {
    "agent": Measure("Agent track", "agent"),
    "world_model": Measure("World-model track", "wm"),
    "coupled": Measure("Coupled success", "pilot"),
    "gap": Measure("Imagined minus real success", "pilot", lowest=-100.0),
}
"""The measures, by their names in `Scores`."""
CONTRASTS: tuple[tuple[ArmName, ArmName], ...] = (
    ("joint", "agent-only"),
    ("joint", "world-model-only"),
    ("joint", "no-update"),
    ("joint", "real-only"),
    ("agent-only", "no-update"),
    ("world-model-only", "no-update"),
    ("real-only", "no-update"),
    ("agent-only", "real-only"),
)
_COMPARED = ("agent", "world_model", "coupled")
_PREDICTORS: dict[str, Callable[[Scores], float]] = {
    "agent track": lambda scores: scores.agent,
    "world-model track": lambda scores: scores.world_model,
    "their product": lambda scores: scores.agent * scores.world_model,
}
_MOST_CORRELATION = 0.999
"""Correlations are cut off here, since Fisher's transform of 1 is infinite."""


class Difference(Frozen):
    """The difference between two arms after the last round, paired by seed."""

    measure: str
    arm: ArmName
    against: ArmName
    difference: Figure
    p: float | None
    """The two-sided p-value, adjusted by Holm's method over the contrasts of this measure."""


class Findings(Frozen):
    """All that an experiment reports."""

    format: Literal[1] = 1
    name: str
    cases: dict[str, int]
    """The number of test cases that each seed has, by track."""
    curves: dict[str, dict[ArmName, tuple[Figure, ...]]]
    """The mean over seeds at each round from 0, by measure and by arm."""
    differences: tuple[Difference, ...]
    correlations: dict[str, Figure]
    """How well each predictor goes with coupled success, among the pairs of models of one seed."""
    points: tuple[Point, ...]

    @property
    def rounds(self) -> int:
        """The number of rounds."""
        return max(point.round for point in self.points)

    @property
    def seeds(self) -> int:
        """The number of seeds."""
        return len({point.seed for point in self.points})


def analyse(name: str, points: Sequence[Point], cases: Mapping[str, int]) -> Findings:
    """Return the findings of a whole experiment. `cases` is the number of test cases of each track."""
    last = max(point.round for point in points)

    def values(measure: str, arm: ArmName, number: int) -> list[float]:
        return [getattr(point.scores, measure) for point in _at(points, arm, number)]

    curves = {
        key: {
            arm: tuple(mean_over_seeds(values(key, arm, n), cases[each.track], each.lowest)[0] for n in range(last + 1))
            for arm in ARMS
        }
        for key, each in MEASURES.items()
    }
    differences = list[Difference]()
    for key in _COMPARED:
        paired = ([a - b for a, b in zip(*(values(key, arm, last) for arm in arms), strict=True)] for arms in CONTRASTS)
        found = [mean_over_seeds(each, cases[MEASURES[key].track], lowest=-100.0) for each in paired]
        differences += (
            Difference(measure=key, arm=arm, against=against, difference=figure, p=p)
            for (arm, against), (figure, _), p in zip(CONTRASTS, found, holm([p for _, p in found]), strict=True)
        )
    correlations = {title: _correlation(points, predictor) for title, predictor in _PREDICTORS.items()}
    return Findings(
        name=name,
        cases=dict(cases),
        curves=curves,
        differences=tuple(differences),
        correlations=correlations,
        points=tuple(points),
    )


def mean_over_seeds(values: Sequence[float], cases: int, lowest: float = 0.0) -> tuple[Figure, float | None]:
    """Return the mean of one value for each seed with Student's 95% interval, and its p-value against 0.

    Seeds that happen to agree, as when all score 0, must not claim certainty. So the variance also has the square of
    what one test case is worth in the mean. One seed gives no interval.
    """
    mean, count = fmean(values), len(values)
    if count < 2:
        return Figure(value=mean), None
    error = math.sqrt(variance(values) / count + (100 / (count * cases)) ** 2)
    half = float(stdtrit(count - 1, 0.975)) * error
    figure = Figure(value=mean, low=max(mean - half, lowest), high=min(mean + half, 100.0))
    return figure, float(2 * stdtr(count - 1, -abs(mean) / error))


def tables_of(findings: Findings) -> list[Table]:
    """Return the findings as tables."""
    rounds = ("arm", "start", *(f"round {number}" for number in range(1, findings.rounds + 1)))
    curves = [
        Table(title=MEASURES[key].title, columns=rounds, rows=tuple((arm, *line) for arm, line in lines.items()))
        for key, lines in findings.curves.items()
    ]
    return [*curves, _differences(findings), _last_round(findings), _correlations(findings)]


def _at(points: Sequence[Point], arm: ArmName, number: int) -> list[Point]:
    return sorted((each for each in points if (each.arm, each.round) == (arm, number)), key=lambda each: each.seed)


def _correlation(points: Sequence[Point], predictor: Callable[[Scores], float]) -> Figure:
    """Return Pearson's r among each seed's distinct pairs, averaged over seeds on Fisher's scale.

    The pairs of one seed share models and cases, so only the seeds are taken to be independent.
    """
    transformed = []
    for seed in dict.fromkeys(point.seed for point in points):
        scores = {point.weights: point.scores for point in points if point.seed == seed}.values()
        columns = [predictor(each) for each in scores], [each.coupled for each in scores]
        if len(scores) > 2 and all(max(column) > min(column) for column in columns):
            transformed.append(math.atanh(max(min(correlation(*columns), _MOST_CORRELATION), -_MOST_CORRELATION)))
    count = len(transformed)
    if count < 2:
        return Figure(value=math.tanh(transformed[0]) if count else None, count=count, digits=2)
    mean, half = fmean(transformed), float(stdtrit(count - 1, 0.975)) * math.sqrt(variance(transformed) / count)
    return Figure(value=math.tanh(mean), low=math.tanh(mean - half), high=math.tanh(mean + half), count=count, digits=2)


def _differences(findings: Findings) -> Table:
    rows: dict[str, list[str | Figure]] = {}
    for each in findings.differences:
        p = "<0.001" if each.p is not None and each.p < 0.001 else Figure(value=each.p, digits=3)
        rows.setdefault(f"{each.arm} minus {each.against}", []).extend([each.difference, p])
    return Table(
        title=f"Paired differences after round {findings.rounds}",
        columns=("arms", *(column for key in _COMPARED for column in (MEASURES[key].title.lower(), "p"))),
        rows=tuple((name, *cells) for name, cells in rows.items()),
        note="Each p-value is adjusted by Holm's method within its column. The intervals are not adjusted.",
    )


def _last_round(findings: Findings) -> Table:
    rows = []
    for arm in ARMS:
        points = _at(findings.points, arm, findings.rounds)
        steps = [each.real_steps for each in points], [each.imagined_steps for each in points]
        rates = [each.scores.imagined for each in points], [each.scores.real for each in points]
        spent = (Figure(value=fmean(each), digits=0) for each in steps)
        rows.append((arm, *spent, *(mean_over_seeds(each, findings.cases["pilot"])[0] for each in rates)))
    return Table(
        title=f"Steps and success after round {findings.rounds}",
        columns=("arm", "real steps", "imagined steps", "imagined success", "real success"),
        rows=tuple(rows),
        note="Steps are those of one seed, without the tests. Both successes are on the pilot's cases.",
    )


def _correlations(findings: Findings) -> Table:
    return Table(
        title="How well the tracks predict coupled success",
        columns=("score", "Pearson's r"),
        rows=tuple(findings.correlations.items()),
        note="It is found among each seed's pairs of models. ( ) counts the seeds in which both numbers varied.",
    )
