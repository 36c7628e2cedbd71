"""What went wrong in a rollout, from its course alone: no metric's weights can change it.

MemoryGain, range and the gated NMR of one rollout.
"""

import math
from collections.abc import Mapping
from statistics import fmean, median
from typing import NamedTuple

from dualexam.core import Grade
from dualexam.core.grade import CheckResult
from dualexam.core.record import Generated
from dualexam.grading.trace import Trace

from .motion import AGREED, IN_PLACE
from .readers import Course, RevisitReadings, Series
from .spec import FAMILIES, METRICS, Family, gated_name

_GATES = ("plays-forward", "moves")
_REPLAYED = 0.3
_SLOW, _FROZEN = 0.5, 0.05
_OFF = 0.2
"""Of the frame's width. Real generators that come back end up to 0.14 away."""
_OTHER_PLACE, _SAME = 0.6, 0.99
"""Of the overlap of two frames' colours."""
_FORGOTTEN = 0.04


def travel_of(course: Course) -> float:
    """No leg makes up for another by going too far."""
    return fmean(min(abs(share), 1.0) for share in course.travel.legs)


def changed_in(course: Course) -> float:
    """In the worse half of the visits: soon after a turn, nothing has yet been out of view.

    A visit that cannot be laid over the first counts as wholly changed.
    """
    shares = sorted(1.0 if each.changed is None else each.changed for each in (course.home, *course.visits))
    return fmean(shares[len(shares) // 2 :])


def checks_of(course: Course) -> dict[str, CheckResult]:
    home, (first, last) = course.home, course.longest
    drift = math.inf if home.drift is None else home.drift
    is_back = drift <= (_OFF if home.agreed >= AGREED else IN_PLACE) and not _is_elsewhere(course)
    astray = f"is {drift:.0%} of its width from" if _OFF < drift < math.inf else "does not show the view of"
    against = [str(leg) for leg, share in enumerate(course.travel.legs, 1) if share < -_FROZEN]
    faults = {
        "plays-forward": course.replayed >= _REPLAYED
        and f"{course.replayed:.0%} of its frames are earlier ones, played backward",
        "moves": travel_of(course) < _SLOW and f"the camera goes {travel_of(course):.0%} as far as commanded",
        "returns": not is_back and f"frame {last} {astray} frame {first}",
        "direction": against and f"the camera goes the opposite way in leg {', '.join(against)}",
        "unchanged": changed_in(course) > _FORGOTTEN and f"{changed_in(course):.0%} of the view is not as it was",
    }
    return {
        check: CheckResult(check=check, verdict="fail" if note else "pass", note=note or None)
        for check, note in faults.items()
    }


def passes_gates(course: Course) -> bool:
    checks = checks_of(course)
    return all(checks[gate].verdict == "pass" for gate in _GATES)


def diagnose(course: Course) -> str:
    failed = {check for check, result in checks_of(course).items() if result.verdict == "fail"}
    if "plays-forward" in failed:
        return "played backward"
    if course.travel.tracked < 0.5 and "returns" in failed and course.home.colours < _SAME:
        return "incoherent"
    if travel_of(course) < _FROZEN:
        return "frozen"
    if "moves" in failed:
        return "slow"
    if "returns" in failed:
        return "new room" if _is_elsewhere(course) else "does not return"
    return "forgets" if "unchanged" in failed else "remembers"


def _is_elsewhere(course: Course) -> bool:
    """Any two landscapes can be laid over each other by their horizons, and one view of each may share its colours."""
    usual = median(each.colours for each in (course.home, *course.visits))
    return course.home.agreed < AGREED and min(course.home.colours, usual) < _OTHER_PLACE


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
    own: RevisitReadings = trace.readings.own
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
