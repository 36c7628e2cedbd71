"""Grades a rollout: its diagnosis, and its gated NMR from each metric's memory gain and range.

The diagnosis follows from the rollout's course alone, so no metric's weights can change it.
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
"""The checks that a rollout must pass to score above 0."""
_REPLAYED_SHARE = 0.3
"""The share of replayed frames from which a rollout counts as played backward."""
_SLOW_TRAVEL, _FROZEN_TRAVEL = 0.5, 0.05
"""The shares of the commanded motion below which a camera is slow, and frozen."""
_MOST_DRIFT = 0.2
"""The most drift of a view that is back, as a share of its width. Real generators end up to 0.14 away."""
_OTHER_COLOURS, _SAME_COLOURS = 0.6, 0.99
"""The overlap of two frames' colours below which they show two places, and from which they are the same."""
_MOST_CHANGED = 0.04
"""The share of the view that may change before the place counts as forgotten."""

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
    """Return the grade. Its score is 100 times the mean clipped gain over the families, or 0 if a gate fails."""
    own: RevisitReadings = trace.readings.own
    course, checks, record = own.course, checks_of(own.course), trace.record
    has_passed = passes_gates(course)
    present = [name for name in own.metrics if name in own.values]
    gated = {name: has_passed * Gain.of(own.values.get(gated_name(name), own.values[name])).clipped for name in present}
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


def travel_of(course: Course) -> float:
    """Return the mean share of each leg's motion that was made.

    A leg that goes too far does not make up for another.
    """
    return fmean(min(abs(share), 1.0) for share in course.travel.legs)


def changed_in(course: Course) -> float:
    """Return the share of the view that has changed, averaged over the worse half of the visits.

    The better half is left out because, soon after a turn, nothing has been out of view yet. A visit that cannot be
    aligned with the first counts as wholly changed.
    """
    shares = sorted(1.0 if each.changed is None else each.changed for each in (course.home, *course.visits))
    return fmean(shares[len(shares) // 2 :])


def checks_of(course: Course) -> dict[str, CheckResult]:
    """Return the result of each check on a rollout's course, by the check's name."""
    home, (first, last) = course.home, course.longest
    drift = math.inf if home.drift is None else home.drift
    is_back = drift <= (_MOST_DRIFT if home.agreed >= AGREED else IN_PLACE) and not _is_elsewhere(course)
    astray = f"is {drift:.0%} of its width from" if _MOST_DRIFT < drift < math.inf else "does not show the view of"
    against = [str(leg) for leg, share in enumerate(course.travel.legs, 1) if share < -_FROZEN_TRAVEL]
    faults = {
        "plays-forward": course.replayed >= _REPLAYED_SHARE
        and f"{course.replayed:.0%} of its frames are earlier ones, played backward",
        "moves": travel_of(course) < _SLOW_TRAVEL and f"the camera goes {travel_of(course):.0%} as far as commanded",
        "returns": not is_back and f"frame {last} {astray} frame {first}",
        "direction": against and f"the camera goes the opposite way in leg {', '.join(against)}",
        "unchanged": changed_in(course) > _MOST_CHANGED and f"{changed_in(course):.0%} of the view is not as it was",
    }
    return {
        check: CheckResult(check=check, verdict="fail" if note else "pass", note=note or None)
        for check, note in faults.items()
    }


def passes_gates(course: Course) -> bool:
    """Return whether the rollout plays forward and moves, without which it scores 0."""
    checks = checks_of(course)
    return all(checks[gate].verdict == "pass" for gate in _GATES)


def diagnose(course: Course) -> str:
    """Return the name of the first thing that is wrong with a rollout, or `remembers`."""
    failed = {check for check, result in checks_of(course).items() if result.verdict == "fail"}
    if "plays-forward" in failed:
        return "played backward"
    if course.travel.tracked < 0.5 and "returns" in failed and course.home.colours < _SAME_COLOURS:
        return "incoherent"
    if travel_of(course) < _FROZEN_TRAVEL:
        return "frozen"
    if "moves" in failed:
        return "slow"
    if "returns" in failed:
        return "new room" if _is_elsewhere(course) else "does not return"
    return "forgets" if "unchanged" in failed else "remembers"


def by_family(values: Mapping[str, float]) -> dict[Family, float]:
    """Return the mean of these metrics' values within each family that has any."""
    own = {family: [values[name] for name in values if METRICS[name].family == family] for family in FAMILIES}
    return {family: fmean(each) for family, each in own.items() if each}


def _is_elsewhere(course: Course) -> bool:
    """Return whether the camera came back to another place.

    This takes keypoints and the colours of all visits. Any two landscapes can be aligned by their horizons, and a
    single view of each may have the same colours.
    """
    usual = median(each.colours for each in (course.home, *course.visits))
    return course.home.agreed < AGREED and min(course.home.colours, usual) < _OTHER_COLOURS
