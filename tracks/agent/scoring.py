"""Computes an agent's score: the share of its goals that it met, or 0 if it broke a constraint."""

import math
from collections.abc import Iterator
from statistics import fmean

from dualexam.core import Grade
from dualexam.core.grade import CheckResult
from dualexam.core.spec import Check
from dualexam.grading.trace import Trace, is_met, settle
from dualexam.loading.conditions import ConditionError


def grade_agent(trace: Trace) -> Grade:
    """Return an agent's grade. Raises `ConditionError` if a goal holds at the start, or a metric is not a number."""
    spec = trace.spec
    for goal in spec.goals:
        if _holds_at_start(trace, goal):
            raise ConditionError(f"the goal {goal.id!r} holds at the start")
    goals = [settle(check, trace.last, trace.verdict) for check in spec.goals]
    constraints = [settle(check, trace.last, trace.verdict) for check in spec.constraints]
    credits = [
        1.0 if is_met(result) else _progress(trace, goal) for goal, result in zip(spec.goals, goals, strict=True)
    ]
    share = fmean(credits, [goal.weight for goal in spec.goals]) if spec.graded else float(all(map(is_met, goals)))
    metrics = trace.action_counts() | dict(_own_metrics(trace, goals, constraints))
    score, results = 100 * share if all(map(is_met, constraints)) else 0.0, (*constraints, *goals)
    return trace.graded(score, all(map(is_met, results)), metrics=metrics, checks=results)


def _own_metrics(trace: Trace, goals: list[CheckResult], constraints: list[CheckResult]) -> Iterator[tuple[str, float]]:
    met = [each.check for each in goals if is_met(each)]
    broken = [each.check for each in constraints if not is_met(each)]
    for name, source in trace.spec.metrics.items():
        if (value := trace.metric(source, met=met, broken=broken)) is None:
            continue
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise ConditionError(f"`{source}` gave {value!r}, not a finite number")
        yield name, float(value)


def _holds_at_start(trace: Trace, goal: Check) -> bool:
    if trace.spec.evidence_for(goal) in ("judge", "function"):
        return False
    return goal.form in ("at_end", "ever", "by_step") and trace.verdict(goal, goal.conditions[0], 0) == "pass"


def _progress(trace: Trace, goal: Check) -> float:
    """Return the share of the remaining way to a goal that was covered, so that doing nothing earns nothing."""
    if trace.spec.evidence_for(goal) == "function":
        return float(trace.readings.own[goal.conditions[0]])
    if goal.progress is None:
        return 0.0
    start, end = (trace.progress(goal.progress, step) for step in (0, trace.last))
    if not all(isinstance(value, int | float) and value == value for value in (start, end)) or start >= 1:
        raise ConditionError(f"`{goal.progress}` must be a number that starts below 1; it went from {start} to {end}")
    return min(1.0, max(0.0, float((end - start) / (1 - start))))
