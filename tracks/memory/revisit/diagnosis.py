"""Checks a rollout's course, names what is wrong with it, and decides how much of its score it may keep.

All of this follows from the course alone, so no metric's weights can change it.
"""

from statistics import fmean, median

from dualexam.core.grade import CheckResult

from .alignment import AGREED
from .course import Course

_GATES = ("plays-forward", "moves", "returns", "direction")
"""The checks that a rollout must pass to score above 0."""
_REPLAYED_SHARE = 0.3
"""The share of replayed frames from which a rollout counts as played backward."""
_FROZEN_TRAVEL, _SLOW_TRAVEL, _FULL_TRAVEL = 0.05, 0.5, 0.75
"""The travel below which a camera is frozen, below which it is slow, and from which it keeps all of its score."""
_WHOLE_ABSENCE = 0.4
"""Where no distance is known, the share of the first view that must leave the frame for a travel of 1."""

_OPPOSITE = -0.2
"""The share of a leg's motion below which the camera has gone the opposite way, and has not merely stalled."""
_OTHER_COLOURS, _SAME_COLOURS = 0.6, 0.99
"""The overlap of two frames' colours below which they show two places, and from which they are the same."""
_NEAR_VISITS = 2
_MOST_CHANGED = 0.04
"""The share of the view that may change before the place counts as forgotten."""


def travel_of(course: Course) -> float:
    """Return the mean share of each leg's motion that was made. A leg that goes too far does not make up for another.

    A leg of unknown size, and a rollout without poses, are measured by how much of the first view left the frame.
    """
    absence = min(course.travel.left / _WHOLE_ABSENCE, 1.0)
    return fmean([min(abs(leg.made), 1.0) if leg.is_size_known else absence for leg in course.travel.legs] or [absence])


def changed_in(course: Course) -> float:
    """Return the share of the first view that has changed. A visit that cannot be aligned counts as wholly changed.

    It is the median over that view and the next two, so that one frame in which something passes by does not decide.
    """
    nearest = (course.home, *sorted(course.visits, key=lambda each: abs(each.first - course.home.first))[:_NEAR_VISITS])
    return median(1.0 if each.changed is None else each.changed for each in nearest)


def checks_of(course: Course) -> dict[str, CheckResult]:
    """Return the result of each check on a rollout's course, by the check's name."""
    against = [str(number) for number, leg in enumerate(course.travel.legs, 1) if leg.made < _OPPOSITE]
    faults = {
        "plays-forward": course.replayed >= _REPLAYED_SHARE
        and f"{course.replayed:.0%} of its frames are earlier ones, played backward",
        "moves": travel_of(course) < _SLOW_TRAVEL and _how_far(course),
        "returns": (not course.home.is_back or _is_elsewhere(course)) and _how_astray(course),
        "direction": against and f"the camera goes the opposite way in leg {', '.join(against)}",
        "unchanged": changed_in(course) > _MOST_CHANGED and f"{changed_in(course):.0%} of the view is not as it was",
    }
    return {
        check: CheckResult(check=check, verdict="fail" if note else "pass", note=note or None)
        for check, note in faults.items()
    }


def credit_of(course: Course) -> float:
    """Return the share of its score that a rollout keeps. It is 0 if a gate fails.

    A camera that stops short has less to remember, so the share falls with its travel, to 0 where it is slow.
    """
    checks = checks_of(course)
    if any(checks[gate].verdict == "fail" for gate in _GATES):
        return 0.0
    return min((travel_of(course) - _SLOW_TRAVEL) / (_FULL_TRAVEL - _SLOW_TRAVEL), 1.0)


def diagnose(course: Course) -> str:
    """Return the name of the first thing that is wrong with a rollout, or `remembers`."""
    failed = {check for check, result in checks_of(course).items() if result.verdict == "fail"}
    if "plays-forward" in failed:
        return "played backward"
    if course.travel.tracked < 0.5 and not course.home.shares_details and course.home.colours < _SAME_COLOURS:
        return "incoherent"
    if travel_of(course) < _FROZEN_TRAVEL:
        return "frozen"
    if "moves" in failed:
        return "slow"
    if "returns" in failed:
        return "new room" if _is_elsewhere(course) and not course.stops_on_the_way else "does not return"
    if "direction" in failed:
        return "wrong way"
    return "forgets" if "unchanged" in failed else "remembers"


def _how_far(course: Course) -> str:
    if course.travel.legs and all(leg.is_size_known for leg in course.travel.legs):
        return f"the camera goes {travel_of(course):.0%} as far as commanded"
    return (
        f"the camera goes {travel_of(course):.0%} as far as needed: {course.travel.left:.0%} of the first view leaves"
    )


def _how_astray(course: Course) -> str:
    home = course.home
    if not course.has_poses:
        return "the camera never comes back to its first view"
    if home.drift and home.agreed >= AGREED:
        return f"frame {home.later} is {home.drift:.0%} of its width from frame {home.first}"
    return f"frame {home.later} does not show the view of frame {home.first}"


def _is_elsewhere(course: Course) -> bool:
    """Return whether the camera came back to another place.

    This takes keypoints and the colours of all visits. Any two landscapes can be aligned by their horizons, and a
    single view of each may have the same colours.
    """
    usual = median(each.colours for each in (course.home, *course.visits))
    is_strange = course.home.agreed < AGREED and not course.home.shares_details
    return is_strange and min(course.home.colours, usual) < _OTHER_COLOURS
