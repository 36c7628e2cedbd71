"""A generator's score: the share of the asked changes that it made, times the share of the facts that it kept."""

from statistics import fmean

from ..core.conditions import ConditionError, mentions
from ..core.grade import CheckResult, Grade
from ..core.spec import Check
from .facts import ALREADY_SHOWN, Facts, follow_facts
from .time_forms import is_met, settle, steps_asked
from .trace import Trace


def grade_world_model(trace: Trace) -> Grade:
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
            unclean |= set() if is_met(results[goal.id]) else {step}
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
    checks = tuple(results.values())
    return trace.graded(100 * effect * preservation, all(map(is_met, checks)), metrics=metrics, checks=checks)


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
        return (set() if is_met(result) else {result.step or trace.last}), is_met(result)
    verdicts = {step: trace.verdict(rule, rule.conditions[0], step) for step in steps_asked(rule, trace.last)}
    visible = {step: verdict == "pass" for step, verdict in verdicts.items() if verdict != "inapplicable"}
    return {step for step, holds in visible.items() if not holds}, visible[max(visible)]
