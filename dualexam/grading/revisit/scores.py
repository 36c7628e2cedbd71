"""MemoryGain, range and the gated NMR of one rollout."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from ...core.grade import Grade
from ...core.record import Generated
from ...core.revisit import FAMILIES, METRICS, Family, gated_name
from ..trace import Trace
from .diagnosis import changed_in, checks_of, diagnose, passes_gates, travel_of
from .readers import Own, Series

EPSILON = 1e-8


class Gain(NamedTuple):
    revisit: float
    mg: float
    dr: float

    @classmethod
    def of(cls, series: Series) -> "Gain":
        revisit, baseline, short = fmean(series["revisit"]), fmean(series["baseline"]), fmean(series["short"])
        return cls(revisit, revisit - baseline, short - baseline)

    @property
    def clipped(self) -> float:
        return min(max(self.mg / self.dr, 0.0), 1.0) if self.dr > EPSILON else 0.0


def by_family(values: Mapping[str, float]) -> dict[Family, float]:
    """The mean of each family that has any of these metrics."""
    own = {family: [values[name] for name in values if METRICS[name].family == family] for family in FAMILIES}
    return {family: fmean(each) for family, each in own.items() if each}


def grade(trace: Trace) -> Grade:
    own: Own = trace.readings.own
    course, checks, record = own.course, checks_of(own.course), trace.record
    is_open = passes_gates(course)
    present = [name for name in own.metrics if name in own.values]
    gated = {name: is_open * Gain.of(own.values.get(gated_name(name), own.values[name])).clipped for name in present}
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
            "metrics": {name: {**Gain.of(own.values[name])._asdict(), "gated": gated[name]} for name in present},
            "missing": [name for name in own.metrics if name not in present],
            "pairs": {kind: len(pairs) for kind, pairs in course.pairs.items()},
            "thinned": course.is_thinned,
        },
        checks=tuple(each.model_copy(update={"step": len(record.steps) - 1}) for each in checks.values()),
    )
