"""Case scores, as pure functions of a record and its readings."""

from ..core import Record
from ..core.conditions import ConditionError, TooCostlyError
from ..core.grade import Grade
from .agent_scores import grade_agent
from .readings import Readings, own_grading
from .trace import Trace
from .world_model_scores import grade_world_model

GRADER = "2"
"""Changes whenever the same readings could get another grade."""


def grade(record: Record, readings: Readings) -> Grade:
    ended = record.ended
    if ended is None:
        raise ValueError("the episode has not ended")
    if ended.outcome != "scored":
        return Grade(outcome=ended.outcome, ending=ended.ending, reason=ended.reason, reason_code=ended.reason_code)
    trace = Trace(record, readings)
    try:
        if own := own_grading(trace.spec.exam):
            return own.grade(trace)
        return grade_agent(trace) if trace.spec.track == "agent" else grade_world_model(trace)
    except (ConditionError, TooCostlyError) as error:
        reason = f"a fault of the spec: {error}"
        return Grade(outcome="invalid", ending=ended.ending, reason=reason, reason_code="spec_fault")
