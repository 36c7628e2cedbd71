"""Case scores, as pure functions of a record and its readings."""

import math
from collections.abc import Iterator
from statistics import fmean

from ..core import Record
from ..core.conditions import ConditionError, mentions
from ..core.errors import SPEC_FAULT
from ..core.grade import CheckResult, Grade
from ..core.spec import Check
from .facts import ALREADY_SHOWN, Facts, follow_facts
from .readings import Readings, own_grading
from .time_forms import settle, steps_asked
from .trace import Trace

GRADER = "1"
"""Changes whenever the same readings could get another grade."""
_Scored = tuple[float, dict[str, float], list[CheckResult]]


def grade(record: Record, readings: Readings) -> Grade:
    ended = record.ended
    if ended is None:
        raise ValueError("the episode has not ended")
    if ended.outcome != "scored":
        return Grade(outcome=ended.outcome, ending=ended.ending, reason=ended.reason)
    trace = Trace(record, readings)
    try:
        if own := own_grading(trace.spec.exam):
            return own.grade(trace)
        score, metrics, results = _agent(trace) if trace.spec.track == "agent" else _world_model(trace)
    except ConditionError as error:
        return Grade(outcome="invalid", ending=ended.ending, reason=f"{SPEC_FAULT}: {error}")
    return trace.graded(score, all(map(_is_met, results)), metrics=metrics, checks=tuple(results))


def _is_met(result: CheckResult) -> bool:
    return result.verdict in ("pass", "inapplicable")


def _agent(trace: Trace) -> _Scored:
    spec = trace.spec
    for goal in spec.goals:
        if _holds_at_start(trace, goal):
            raise ConditionError(f"the goal {goal.id!r} holds at the start")
    goals = [settle(check, trace.last, trace.verdict) for check in spec.goals]
    constraints = [settle(check, trace.last, trace.verdict) for check in spec.constraints]
    credits = [
        1.0 if _is_met(result) else _progress(trace, goal) for goal, result in zip(spec.goals, goals, strict=True)
    ]
    share = fmean(credits, [goal.weight for goal in spec.goals]) if spec.graded else float(all(map(_is_met, goals)))
    moves = [move for stepped in trace.record.steps for move in stepped.moves.values()]
    invalid = sum(bool(move.refused) for move in moves)
    metrics = {
        "steps": float(trace.last),
        "valid_actions": float(len(moves) - invalid),
        "invalid_actions": float(invalid),
        **dict(_own_metrics(trace, goals, constraints)),
    }
    return 100 * share if all(map(_is_met, constraints)) else 0.0, metrics, constraints + goals


def _own_metrics(trace: Trace, goals: list[CheckResult], constraints: list[CheckResult]) -> Iterator[tuple[str, float]]:
    met = [each.check for each in goals if _is_met(each)]
    broken = [each.check for each in constraints if not _is_met(each)]
    for name, source in trace.spec.metrics.items():
        if (value := trace.metric(source, met=met, broken=broken)) is None:
            continue
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise ConditionError(f"`{source}` gave {value!r}, not a finite number")
        yield name, float(value)


def _holds_at_start(trace: Trace, goal: Check) -> bool:
    return goal.form in ("at_end", "ever", "by_step") and trace.verdict(goal, goal.conditions[0], 0) == "pass"


def _progress(trace: Trace, goal: Check) -> float:
    """The share of the way that was left at the start, so that doing nothing earns nothing."""
    if goal.progress is None:
        return 0.0
    start, end = (trace.progress(goal.progress, step) for step in (0, trace.last))
    if not all(isinstance(value, int | float) and value == value for value in (start, end)) or start >= 1:
        raise ConditionError(f"`{goal.progress}` must be a number that starts below 1; it went from {start} to {end}")
    return min(1.0, max(0.0, float((end - start) / (1 - start))))


def _world_model(trace: Trace) -> _Scored:
    spec, last = trace.spec, trace.last
    has_facts = any(check.facts for check in spec.checks)
    facts = follow_facts(trace)
    results = {check.id: _settle(check, trace, facts) for check in spec.checks}

    requested: set[int] = set()
    unclean = {fault.step for fault in facts.disturbed}
    for goal in spec.goals:
        if goal.facts:
            requested |= facts.requested
            unclean |= {fault.step for fault in facts.unmet}
        elif results[goal.id].verdict != "inapplicable":
            step = goal.timed.step if goal.timed else last
            requested.add(step)
            unclean |= set() if _is_met(results[goal.id]) else {step}
    if not requested:
        raise ConditionError("no step asks for a change that can be seen")

    kept = [fault is None for fault in facts.at_last.values()]
    for rule in spec.constraints:
        if rule.facts or results[rule.id].verdict == "inapplicable":
            continue
        broken, holds_at_last = _breaches(rule, results[rule.id], trace)
        unclean |= broken
        if broken or not has_facts:  # Beside facts, a rule that was never broken is an easy check, and adds nothing.
            kept.append(holds_at_last)

    effect, preservation = len(requested - unclean) / len(requested), fmean(kept) if kept else 1.0
    metrics = {"effect": effect, "preservation": preservation, "steps": float(last)}
    if frames := [reading for step, reading in trace.readings.frames.items() if step > 0]:
        metrics["lost_frames"] = fmean(frame.lost for frame in frames)
    if drifts := [frame.drift for frame in frames if frame.drift is not None]:
        metrics["drift"] = fmean(drifts)
    if has_facts and trace.readings.frames:
        metrics["mended_facts"] = float(facts.mended)
    if seams := trace.record.seams:
        metrics["seams"] = float(len(seams))
    if inapplicable := sum(result.verdict == "inapplicable" for result in results.values()):
        metrics["inapplicable_checks"] = float(inapplicable)
    return 100 * effect * preservation, metrics, list(results.values())


def _settle(check: Check, trace: Trace, facts: Facts) -> CheckResult:
    if check.facts is None:
        result = settle(check, trace.last, trace.verdict)
        if _was_already_shown(check, trace) and result.verdict == "pass":
            return result.model_copy(update={"verdict": "fail", "note": ALREADY_SHOWN})
        answer = trace.readings.answers.get((check.conditions[-1], result.step or 0))
        return result.model_copy(update={"note": answer.reason}) if answer else result
    # A fact that is wrong at the end only because its own change never appeared is the goal's fault alone.
    unmet = {fault.fact for fault in facts.unmet}
    left_wrong = [fault for fault in facts.at_last.values() if fault and not unmet]
    has_constraint = any(other.facts == "stay" for other in trace.spec.checks)
    faults = facts.disturbed + left_wrong
    if check.facts == "change":
        faults = facts.unmet + ([] if has_constraint else faults)
    if not faults:
        return CheckResult(check=check.id, verdict="pass", step=trace.last)
    return min(faults, key=lambda fault: fault.step or 0).model_copy(update={"check": check.id})


def _was_already_shown(check: Check, trace: Trace) -> bool:
    """For a goal that describes one step's frame and nothing else: did the frame before fit the description too?"""
    if not check.at_step or check not in trace.spec.goals or trace.spec.evidence_for(check) != "probes":
        return False
    condition, step = check.at_step.holds, check.at_step.step
    is_relative = any(mentions(condition, name) for name in ("prev", "truth", "action", "step"))
    return not is_relative and step <= trace.last and trace.verdict(check, condition, step - 1) == "pass"


def _breaches(rule: Check, result: CheckResult, trace: Trace) -> tuple[set[int], bool]:
    """The steps at which a rule is broken, and whether it holds when it was last visible."""
    if rule.form not in ("always", "never"):
        return (set() if _is_met(result) else {result.step or trace.last}), _is_met(result)
    verdicts = {step: trace.verdict(rule, rule.conditions[0], step) for step in steps_asked(rule, trace.last)}
    visible = {step: verdict == "pass" for step, verdict in verdicts.items() if verdict != "inapplicable"}
    return {step for step, holds in visible.items() if not holds}, visible[max(visible)]
