"""The grader version that a score depends on. Scores from different versions are never ranked or compared."""

import re

from ..core.exam import exam_named
from ..vision.reader import ProbeReader

GRADER = "2"
"""The version of the shared grading rules. Raise it whenever the same readings could get another grade."""

FRAME_GRADER = f"{GRADER} ({ProbeReader.version})"
"""The version for the exams in which probes read generated frames."""

_VERSION = re.compile(r"([1-9]\d{0,5})(?: \(probes/([1-9]\d{0,5})\))?")


def uses_probes(exam: str) -> bool:
    """Return whether probes take part in grading this exam."""
    return "(probes/" in current_version(exam)


def current_version(exam: str) -> str:
    """Return the version with which this dualexam grades the exam."""
    return exam_named(exam).grader_version


def relevant_version(stored: str, exam: str) -> str:
    """Return the part of a stored version that matters for the exam, which may leave out the probes' version."""
    return stored if uses_probes(exam) else stored.partition(" (probes/")[0]


def is_current(stored: str, exam: str) -> bool:
    """Return whether a grading with this stored version is the one that this dualexam would give."""
    return relevant_version(stored, exam) == current_version(exam)


def precedes(first: str, second: str, exam: str) -> bool:
    """Return whether `first` is an earlier version than `second`. Text that is not a version precedes nothing."""
    one, other = (_VERSION.fullmatch(relevant_version(version, exam)) for version in (first, second))
    if one is None or other is None:
        return False
    return [int(number) for number in one.groups("0")] < [int(number) for number in other.groups("0")]


def is_older(stored: str, exam: str) -> bool:
    """Return whether the exam's grader has been corrected since this stored version."""
    return precedes(stored, current_version(exam), exam)
