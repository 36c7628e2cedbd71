"""Checks an attempt that was scored by a grader which has been corrected since, and is no longer installed."""

import math
from collections.abc import Iterator

from ...core import InvalidError, Record
from ...core.record import Stepped
from ...exams.grader_versions import precedes
from ...exams.truth import CannotReplayError, ReplayDiffersError, lacks_references, missing_events
from ..as_graded import before_replay, keys_without_references
from . import layout
from .replay import Replayer

_FIRST_WITH_REFERENCES = "2"
"""The first grader version that recorded references, and that stored the steps and the failures of a grade."""


def contradictions(
    stored: layout.RunFile, attempt: layout.Attempt, record: Record, trace: layout.TraceFile
) -> Iterator[str]:
    """Yield each way in which the rest of the bundle contradicts a grading that names an older grader."""
    exam, grading = stored.run.info.exam, attempt.gradings[-1]
    claimed, grade = grading.grader, grading.grade
    earlier = [launch.versions.get("grader", "") for launch in stored.launches[:1]]
    earlier += [each.grader for each in attempt.gradings[:-1]]
    has_later_fields = grade.steps or grade.failures or any(each.reference for each in record.of(Stepped))
    if later := next((version for version in earlier if precedes(claimed, version, exam)), None):
        yield f"it claims grader {claimed}, but the run was already using grader {later}"
    elif precedes(claimed, _FIRST_WITH_REFERENCES, exam) and has_later_fields:
        yield f"it claims grader {claimed}, but holds what only a later grader records"

    if exam == "wm" and grade.score is not None:
        product = 100 * grade.metrics.get("effect", math.nan) * grade.metrics.get("preservation", math.nan)
        if not math.isclose(grade.score, product, abs_tol=1e-6):
            yield "its recorded score is not the product of its recorded effect and preservation"

    keys, read = keys_without_references(before_replay(record)), {each.evidence for each in trace.readings}
    unread = [str(step) for step, key in keys.items() if key not in read]
    if 0 < len(unread) < len(keys):
        yield f"the frame of step {', '.join(unread)} is not the one that was read"


def up_to_date(record: Record, replayer: Replayer) -> Record | str:
    """Return the record with all that the installed grader needs, or the reason why it cannot be had here.

    If it has to be replayed, that is done in memory, and only in an environment that the replayer trusts.
    Raises `InvalidError` if the environment does not do what the record says.
    """
    if not lacks_references(record):
        return record
    case = replayer.trusted(record.case)
    if isinstance(case, str):
        return case
    try:
        return Record(record.case, [*record.events, *missing_events(Record(case, record.events))])
    except CannotReplayError as error:
        if isinstance(error.__cause__, ReplayDiffersError):
            raise InvalidError(str(error)) from None
        return str(error)
