"""Computes a generator's score: how well it made each requested change, times how much is right at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from dualexam.core import Grade
from dualexam.core.grade import CheckResult, Failure, StepGrade
from dualexam.core.spec import Check
from dualexam.grading.facts import ALREADY_SHOWN, FactHistory, Tally, follow_facts, timelines
from dualexam.grading.failures import SceneFaults, all_failures, check_failures, lag_of, scene_at, wrong_facts_at
from dualexam.grading.trace import Trace, is_met, settle, steps_asked
from dualexam.loading.conditions import UNREADABLE, ConditionError, mentions


@dataclass(frozen=True)
class ScoreParts:
    """The counts from which a score is computed."""

    facts: int
    """The number of facts that the whole script changes. It is at least 1."""
    steps: Sequence[Tally]
    """The wrong facts at each step, from step 1."""
    shown: dict[int, bool]
    """Whether its facts are shown rightly both before and after it, for each step that requests a change."""
    end: Tally
    """The wrong facts at the end, with each fact taken when it was last in view."""

    @property
    def accuracies(self) -> list[float]:
        """The accuracy of each step's frame, from step 1."""
        return [tally.accuracy(self.facts) for tally in self.steps]

    @property
    def rewards(self) -> list[float]:
        """The reward of each step, from step 1.

        A requested change earns the lowest accuracy since the change before it, or 0 if it is not shown. For the last
        change, the steps until the end count too. Any other step earns its own accuracy.
        """
        accuracies, requests = self.accuracies, sorted(self.shown)
        rewards = list(accuracies)
        for since, step in zip([0, *requests], requests, strict=False):
            until = len(accuracies) if step == requests[-1] else step
            rewards[step - 1] = min(accuracies[since:until]) if self.shown[step] else 0.0
        return rewards

    @property
    def effect(self) -> float:
        """The mean reward of the steps that request a change."""
        rewards = self.rewards
        return fmean(rewards[step - 1] for step in self.shown)

    @property
    def preservation(self) -> float:
        """The accuracy at the end of the script."""
        return self.end.accuracy(self.facts)


def grade_world_model(trace: Trace) -> Grade:
    """Return the grade, whose score is 100 × effect × preservation.

    Raises `ConditionError` if no step asks for a change that can be seen.
    """
    spec, facts = trace.spec, follow_facts(trace)
    scenes = [scene_at(trace, step) for step in range(1, trace.last + 1)]
    results = {check.id: _settle(check, trace, facts) for check in spec.checks}
    written = [check for check in spec.checks if not check.facts and results[check.id].verdict != "inapplicable"]
    holds = {check.id: _holds_by_step(check, results[check.id], trace) for check in written}
    parts = _score_parts(trace, facts, scenes, holds)
    if not parts.shown:
        raise ConditionError("no step asks for a change that can be seen")

    reads_facts = any(check.facts and spec.evidence_for(check) == "probes" for check in spec.checks)
    lines = timelines(trace, facts)
    broken = [
        failure
        for check in written
        for step, does in holds[check.id].items()
        if not does and not is_met(results[check.id]) and not scenes[step - 1].is_lost
        for failure in check_failures(trace, check, step)
    ]
    found = dict.fromkeys([*all_failures(trace, facts.asked if reads_facts else None), *broken])
    failures = tuple(sorted(found, key=lambda each: each.step))
    checks = [_with_failure_type(result, trace, failures) for result in results.values()]
    if not reads_facts and (fault := next(filter(None, (scene.fault() for scene in scenes)), None)):
        checks += [fault] if fault.type != "lost scene" or all(map(is_met, checks)) else []
    steps = (
        StepGrade(
            step=step,
            requests_change=step in parts.shown,
            accuracy=accuracy,
            reward=reward,
            verdicts={check: line[step] for check, line in lines.items() if step in line},
        )
        for step, (accuracy, reward) in enumerate(zip(parts.accuracies, parts.rewards, strict=True), 1)
    )
    return trace.graded(
        100 * parts.effect * parts.preservation,
        all(map(is_met, checks)),
        metrics=dict(_metrics(trace, parts, checks)),
        labels={"diagnosis": "runs late" if lag > 0 else "runs early"} if (lag := lag_of(trace)) else {},
        checks=tuple(checks),
        steps=tuple(steps),
        failures=failures,
    )


def _score_parts(
    trace: Trace, facts: FactHistory, scenes: list[SceneFaults], holds: dict[str, dict[int, bool]]
) -> ScoreParts:
    """Count what is wrong at each step. A written goal counts as a scripted fact, and a constraint as another fact."""
    goals, rules = ([holds[c.id] for c in each if c.id in holds] for each in (trace.spec.goals, trace.spec.constraints))
    has_goal = any(goal.facts for goal in trace.spec.goals)
    unmet = {fault.step for fault in facts.unmet}
    shown = {step: step not in unmet for step in facts.asked if has_goal}
    for step, does in (pair for goal in goals for pair in goal.items()):
        shown[step] = shown.get(step, True) and does

    def joined(own: Tally, scene: SceneFaults, goals_hold: list[bool], rules_hold: list[bool]) -> Tally:
        others = own.others + scene.wrong_facts + rules_hold.count(False)
        return Tally(own.scripted + goals_hold.count(False), others, scene.is_void)

    tallies = [
        joined(
            facts.tallies.get(scene.step, Tally()),
            scene,
            *([each.get(scene.step, True) for each in checks] for checks in (goals, rules)),
        )
        for scene in scenes
    ]
    in_view = (
        each for each in reversed(scenes) if not ((view := trace.record.steps[each.step].view) and view.may_leave)
    )
    at_end = ([each[max(each)] for each in checks if each] for checks in (goals, rules))
    end = joined(facts.end, next(in_view, SceneFaults(0)).at_end, *at_end)
    is_void = end.is_void or (bool(scenes) and scenes[-1].is_void)
    return ScoreParts(max(facts.count + len(goals), 1), tallies, shown, replace(end, is_void=is_void))


def _holds_by_step(check: Check, result: CheckResult, trace: Trace) -> dict[int, bool]:
    """Return whether a written check holds, at each step at which it counts."""
    if check.form not in ("always", "never"):
        return {min(check.timed.step, trace.last) if check.timed else trace.last: is_met(result)}
    verdicts = {step: trace.verdict(check, check.conditions[0], step) for step in steps_asked(check, trace.last)}
    return {
        step: verdict == "pass" and not _is_masked(check, trace, step)
        for step, verdict in verdicts.items()
        if verdict != "inapplicable"
    }


def _is_masked(rule: Check, trace: Trace, step: int) -> bool:
    """Return whether one wrong fact breaks a rule, and a second one hides that. This must not raise the score."""
    if trace.spec.evidence_for(rule) != "probes" or trace.spec.reads_photo:
        return False
    condition = rule.conditions[0]
    steps = [step, step - 1] if step > 1 and mentions(condition, "prev") else [step]
    wrong = [(at, path, *values) for at in steps for path, values in wrong_facts_at(trace, at).items()]
    relevant = [each for each in wrong if each[1].partition(".")[0] in condition]
    frames = trace.readings.frames
    truth = {at: frames[at].facts | {path: true for each, path, true, _ in wrong if each == at} for at in steps}
    for at, path, _, seen in relevant if len(relevant) > 1 else ():
        alone = {key: value for key, value in (truth[at] | {path: seen}).items() if value is not UNREADABLE}
        read = {each: frames[each].model_copy(update={"facts": facts}) for each, facts in (truth | {at: alone}).items()}
        if Trace(trace.record, replace(trace.readings, frames=frames | read)).verdict(rule, condition, step) != "pass":
            return True
    return False


def _metrics(trace: Trace, parts: ScoreParts, checks: list[CheckResult]) -> Iterator[tuple[str, float]]:
    yield from {"effect": parts.effect, "preservation": parts.preservation, "steps": float(trace.last)}.items()
    if frames := [reading for step, reading in trace.readings.frames.items() if step > 0]:
        yield "lost_frames", fmean(frame.lost for frame in frames)
    if drifts := [frame.drift for frame in frames if frame.drift is not None]:
        yield "drift", fmean(drifts)
    if lag := lag_of(trace):
        yield "lag_seconds", lag
    if seams := trace.record.seams:
        yield "seams", float(len(seams))
    if inapplicable := sum(result.verdict == "inapplicable" for result in checks):
        yield "inapplicable_checks", float(inapplicable)


def _settle(check: Check, trace: Trace, facts: FactHistory) -> CheckResult:
    if check.facts is None:
        result = settle(check, trace.last, trace.verdict)
        if _was_already_shown(check, trace) and result.verdict == "pass":
            return result.model_copy(update={"verdict": "fail", "note": ALREADY_SHOWN})
        answer = trace.readings.answers.get((check.conditions[-1], result.step or 0))
        return result.model_copy(update={"note": answer.reason}) if answer else result
    # A fact that is wrong at the end only because its own change never appeared is the goal's fault alone.
    has_goal, has_constraint = (any(other.facts == form for other in trace.spec.checks) for form in ("change", "stay"))
    faults = facts.disturbed + ([] if facts.unmet and has_goal else facts.left_wrong)
    if check.facts == "change":
        faults = facts.unmet + ([] if has_constraint else faults)
    if not faults:
        return CheckResult(check=check.id, verdict="pass", step=trace.last)
    return min(faults, key=lambda fault: fault.step or 0).model_copy(update={"check": check.id})


def _with_failure_type(result: CheckResult, trace: Trace, failures: tuple[Failure, ...]) -> CheckResult:
    """Give a failed check the type of its failure, and give a written one a note on what was found."""
    if is_met(result) or result.type:
        return result
    check = next(each for each in trace.spec.checks if each.id == result.check)
    if result.step and scene_at(trace, result.step).is_lost:
        return scene_at(trace, result.step).fault(check.id) or result
    if not check.facts:
        first = check_failures(trace, check, result.step or trace.last)[0]
        is_found = trace.spec.reads_photo or first.type not in ("rule", "missed change")
        return result.model_copy(update={"type": first.type, "note": result.note or (first.note if is_found else None)})
    same = (each.type for each in failures if (each.step, each.fact) == (result.step, result.fact))
    usual = "missed change" if check.facts == "change" else "unrequested change"
    return result.model_copy(update={"type": next(same, usual)})


def _was_already_shown(check: Check, trace: Trace) -> bool:
    """Return whether a goal that describes only one step's frame also holds in the frame before."""
    if not check.at_step or check not in trace.spec.goals or trace.spec.evidence_for(check) != "probes":
        return False
    condition, step = check.at_step.holds, check.at_step.step
    is_relative = any(mentions(condition, name) for name in ("prev", "truth", "action", "step"))
    return not is_relative and step <= trace.last and trace.verdict(check, condition, step - 1) == "pass"
