"""Follows the facts of a world-model episode from step to step, and gives each check's verdict at each step.

The facts serve the short form of a spec: those that a step changes must change, and all others must stay.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from ..core import Frozen, Verdict
from ..core.grade import Asked, CheckResult
from ..core.spec import Check
from ..loading.conditions import UNREADABLE, ConditionError
from .failures import scene_at, wrong_facts_at
from .judge import fact_questions
from .trace import Trace, settle, steps_asked, value_at

ALREADY_SHOWN = "the frame before already showed it"
WRONG_BEFORE = "it was wrong before the step, so the change itself was not shown"

Timeline = dict[int, Verdict]
"""One check's verdicts by step. A step at which the check has nothing to say is absent."""


@dataclass(frozen=True)
class Tally:
    """The number of things that one frame shows wrongly."""

    scripted: int = 0
    """The number of wrong facts among those that the script changes."""
    others: int = 0
    """The number of other wrong facts, lost identities, broken constraints and tiles of changed scenery."""
    is_void: bool = False
    """Whether the scene is lost, or the step's clip breaks continuity."""

    def accuracy(self, facts: int) -> float:
        """Return the frame's accuracy, in a script that changes this number of facts."""
        return 0.0 if self.is_void else (facts - self.scripted) / (facts + self.others)


@dataclass
class FactHistory:
    """What happened to the facts during an episode. Its faults are in order of step, and have no check id yet."""

    count: int = 0
    """How many facts the whole script changes."""
    asked: dict[int, Collection[str]] = field(default_factory=dict)
    """For each step that requests a change, the facts that differ from when they were last in view."""
    unmet: list[CheckResult] = field(default_factory=list)
    """A fault for each step whose change was not shown."""
    disturbed: list[CheckResult] = field(default_factory=list)
    """A fault for each step at which another fact matches neither the previous frame nor the truth.

    A step whose scene is not as it should be has one too.
    """
    tallies: dict[int, Tally] = field(default_factory=dict)
    """What each step's frame shows wrongly, by step."""
    end: Tally = field(default_factory=Tally)
    """The tally of `left_wrong`."""
    left_wrong: list[CheckResult] = field(default_factory=list)
    """The facts that were wrong when they were last in view."""


class WrongFact(Frozen):
    """A fact whose reading differs from the truth."""

    path: str
    expected: JsonValue
    seen: JsonValue
    is_readable: bool


def follow_facts(trace: Trace) -> FactHistory:
    """Return the history of an episode's facts, from judges or probes. It is empty if the spec has no `facts` check."""
    kinds = {trace.spec.evidence_for(check) for check in trace.spec.checks if check.facts}
    return _follow_by_judge(trace) if "judge" in kinds else _follow_by_probes(trace) if kinds else FactHistory()


def requested_changes(trace: Trace) -> dict[int, Collection[str]]:
    """Return, for each step that has any, the facts in view that differ in truth from when they were last in view."""
    steps, last_in_view, asked = trace.record.steps, dict[str, int](), dict[int, Collection[str]]()
    for step in range(1, trace.last + 1):
        paths, state = trace.in_view(step), steps[step].state
        if changed := [p for p in paths if value_at(state, p) != value_at(steps[last_in_view.get(p, 0)].state, p)]:
            asked[step] = changed
        last_in_view |= dict.fromkeys(paths, step)
    return asked


def fault_in(step: int, path: str, expected: Any, seen: Any) -> CheckResult:
    """Return the fault of a fact that was read wrongly or could not be read. It has no check id yet."""
    if seen is UNREADABLE:
        return CheckResult(check="", step=step, verdict="unknown", fact=path, expected=expected, note="unreadable")
    return CheckResult(check="", step=step, verdict="fail", fact=path, expected=expected, seen=seen)


def timelines(trace: Trace, facts: FactHistory | None = None) -> dict[str, Timeline]:
    """Return each check's verdicts, by check id. Pass `facts` if you have them, to save computing them again."""
    facts = facts or follow_facts(trace)
    return {
        check.id: _facts_timeline(check, trace, facts) if check.facts else _condition_timeline(check, trace)
        for check in trace.spec.checks
    }


def verdict_changes(timeline: Timeline) -> Timeline:
    """Return the steps at which the verdict changes. Before the first step, nothing has failed."""
    before = [timeline.get(0, "pass"), *timeline.values()]
    return {step: now for (step, now), then in zip(timeline.items(), before, strict=False) if now != then}


def wrong_facts(trace: Trace, step: int) -> list[WrongFact]:
    """Return the facts that the probes read differently from the truth. A frame whose scene is lost has none."""
    reading = trace.readings.frames.get(step)
    if reading is None or reading.lost:
        return []
    truth = {path: value_at(trace.record.steps[step].state, path) for path in trace.in_view(step)}
    return [
        WrongFact(path=path, expected=expected, seen=reading.facts.get(path), is_readable=path in reading.facts)
        for path, expected in truth.items()
        if path not in reading.facts or reading.facts[path] != expected
    ]


def _follow_by_judge(trace: Trace) -> FactHistory:
    """Follow the facts by a judge's answers. Each step's changes count as one fact, and so does all the rest."""
    assert trace.readings.rubric is not None
    asked = fact_questions(trace.record, trace.readings.rubric)

    def faults(questions: list[Asked]) -> list[CheckResult]:
        said = {question: trace.readings.answers[question] for question in questions}
        verdicts: dict[str, Verdict] = {"no": "fail", "unknown": "unknown"}
        return [
            CheckResult(check="", step=step, verdict=verdicts[each.answer], note=each.reason)
            for (_, step), each in said.items()
            if each.answer != "yes"
        ]

    unmet, disturbed, gone, rest = map(faults, (asked.change, asked.stay, asked.kept, asked.rest))
    return FactHistory(
        count=max(len(asked.change), len(asked.kept)),
        asked={step: () for _, step in asked.change},
        unmet=unmet,
        disturbed=disturbed,
        tallies={
            step: Tally(sum(each.step == step for each in unmet), sum(each.step == step for each in disturbed))
            for step in range(1, trace.last + 1)
        },
        end=Tally(len(gone), len(rest)),
        left_wrong=gone + rest,
    )


def _follow_by_probes(trace: Trace) -> FactHistory:
    """Follow the facts by the probes' readings."""
    facts, steps = FactHistory(asked=requested_changes(trace)), trace.record.steps
    scripted = {path for paths in facts.asked.values() for path in paths}
    latest: dict[str, tuple[Any, CheckResult]] = {}
    """For each fact that was wrong when it was last in view: the value that was seen, and the fault."""
    for step in range(1, trace.last + 1):
        asked, scene, pairs = facts.asked.get(step, ()), scene_at(trace, step), wrong_facts_at(trace, step)
        lost = scene.fault("") if scene.is_lost else None
        wrong = {path: lost or fault_in(step, path, true, seen) for path, (true, seen) in pairs.items()}
        if missed := [wrong[path] for path in asked if path in wrong]:
            facts.unmet.append(_worst(missed))
        elif early := next((path for path in asked if path in latest), None):
            true = value_at(steps[step].state, early)
            note = ALREADY_SHOWN if latest[early][0] == true else WRONG_BEFORE
            facts.unmet.append(fault_in(step, early, true, true).model_copy(update={"note": note}))
        is_new = (path for path in wrong if path not in latest or latest[path][0] != pairs[path][1])
        if stray := [*(wrong[path] for path in is_new if path not in asked), *filter(None, [scene.fault("")])]:
            facts.disturbed.append(_worst(stray))
        facts.tallies[step] = Tally(len(scripted & wrong.keys()), len(wrong.keys() - scripted))
        in_view = set(trace.in_view(step))
        latest = {path: each for path, each in latest.items() if path not in in_view}
        latest |= {path: (pairs[path][1], fault) for path, fault in wrong.items()}
    facts.count, facts.left_wrong = len(scripted), [fault for _, fault in latest.values()]
    facts.end = Tally(len(scripted & latest.keys()), len(latest.keys() - scripted))
    return facts


def _worst(faults: list[CheckResult]) -> CheckResult:
    """Return the first fault that is a definite failure, or else the first of all."""
    return next((fault for fault in faults if fault.verdict == "fail"), faults[0])


def _facts_timeline(check: Check, trace: Trace, facts: FactHistory) -> Timeline:
    asked = sorted(facts.asked) if check.facts == "change" else filter(trace.in_view, range(1, trace.last + 1))
    faults = {fault.step: fault.verdict for fault in (facts.unmet if check.facts == "change" else facts.disturbed)}
    return {step: faults.get(step, "pass") for step in asked}


def _condition_timeline(check: Check, trace: Trace) -> Timeline:
    """Return the verdicts of a check with written conditions.

    A goal on exact state is followed from the start, to show the step at which it was reached.
    """
    steps = steps_asked(check, trace.last)
    if trace.spec.evidence_for(check) == "state" and check.form in ("at_end", "ever", "by_step", "in_order"):
        steps = range(steps.stop)
    timeline: Timeline = {}
    for step in steps:
        try:
            if check.in_order:
                timeline[step] = settle(check, step, trace.verdict).verdict
            else:
                timeline[step] = trace.verdict(check, check.conditions[0], step)
        except ConditionError:
            continue  # It was written for the end, and means nothing yet.
    return timeline
