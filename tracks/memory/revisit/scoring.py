"""Grades a rollout: its gated NMR follows from each metric's memory gain and range, and from its course."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from dualexam.core import Grade
from dualexam.core.record import Generated
from dualexam.grading.trace import Trace

from .course import Course
from .diagnosis import changed_in, checks_of, credit_of, diagnose, travel_of
from .readers import RevisitReadings, Series
from .spec import FAMILIES, METRICS, Family, gated_name

EPSILON = 1e-8
"""The range up to which a metric is taken to tell nothing."""


class Gain(NamedTuple):
    """One metric's mean on revisits, with its memory gain and its range.

    The gain `mg` is how far revisits score above the baseline. The range `dr` is how far short pairs do.
    """

    revisit: float
    mg: float
    dr: float

    @classmethod
    def of(cls, series: Series) -> "Gain":
        """Return the gain that a metric's values on the three types of pair give."""
        revisit, baseline, short = fmean(series["revisit"]), fmean(series["baseline"]), fmean(series["short"])
        return cls(revisit, revisit - baseline, short - baseline)

    @property
    def clipped(self) -> float:
        """The memory gain over the range, clipped to 0 to 1. It is 0 if the range is not positive."""
        return min(max(self.mg / self.dr, 0.0), 1.0) if self.dr > EPSILON else 0.0


def grade(trace: Trace) -> Grade:
    """Return the grade. Its score is 100 times the mean clipped gain over the families, times the course's credit."""
    own: RevisitReadings = trace.readings.own
    course, checks, record = own.course, checks_of(own.course), trace.record
    gated = gated_gains(course, own.present, own.aligned)
    published = {name: Gain.of(series)._asdict() for name, series in own.published.items()}
    clips = len(record.of(Generated))
    return trace.graded(
        100 * fmean(by_family(gated).values()),
        all(each.verdict == "pass" for each in checks.values()),
        metrics={"travel": travel_of(course), "flow": course.travel.flow, "changed": changed_in(course)},
        labels={
            "diagnosis": diagnose(course),
            "returns": "yes" if checks["returns"].verdict == "pass" else "no",
            "rollout": "chained from last frames" if record.seams else "one clip" if clips == 1 else "step by step",
        },
        details={
            "metrics": {name: {**published.get(name, {}), "gated": gated[name]} for name in own.present},
            "missing": [name for name in own.metrics if name not in own.present],
            "pairs": {kind: len(pairs) for kind, pairs in course.pairs.items()},
            "thinned": course.is_thinned,
            "credit": credit_of(course),
        },
        checks=tuple(each.model_copy(update={"step": len(record.steps) - 1}) for each in checks.values()),
    )


def gated_gains(course: Course, metrics: Sequence[str], aligned: Mapping[str, Series]) -> dict[str, float]:
    """Return each metric's clipped gain on the aligned pairs, times the course's credit."""
    if not (credit := credit_of(course)):
        return dict.fromkeys(metrics, 0.0)
    return {name: credit * Gain.of(aligned.get(gated_name(name)) or aligned[name]).clipped for name in metrics}


def by_family(values: Mapping[str, float]) -> dict[Family, float]:
    """Return the mean of these metrics' values within each family that has any."""
    own = {family: [values[name] for name in values if METRICS[name].family == family] for family in FAMILIES}
    return {family: fmean(each) for family, each in own.items() if each}
