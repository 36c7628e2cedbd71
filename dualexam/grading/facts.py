"""The short form of a world-model spec: the facts that a step changes must change, and the others must stay.

Each check's verdict at each step.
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


@dataclass(frozen=True)
class Tally:
    """What one frame shows wrongly."""

    scripted: int = 0
    """How many of the facts that the script changes."""
    others: int = 0
    """How many other facts, lost identities, broken constraints and tiles of changed scenery."""
    is_void: bool = False
    """Whether the scene is lost, or the step's clip breaks continuity."""

    def accuracy(self, facts: int) -> float:
        """Return the frame's accuracy in a script that changes so many facts."""
        return 0.0 if self.is_void else (facts - self.scripted) / (facts + self.others)


ALREADY_SHOWN = "the frame before already showed it"
WRONG_BEFORE = "it was wrong before the step, so the change itself was not shown"


@dataclass
class FactHistory:
    """Faults carry no check id yet, and are in order of step."""

    count: int = 0
    """How many facts the whole script changes."""
    asked: dict[int, Collection[str]] = field(default_factory=dict)
    """For each step that requests a change, the facts that differ from when they were last in view."""
    unmet: list[CheckResult] = field(default_factory=list)
    """A step's change was not shown."""
    disturbed: list[CheckResult] = field(default_factory=list)
    """Another fact equals neither the previous frame nor the truth, or the scene is not as it should be."""
    tallies: dict[int, Tally] = field(default_factory=dict)
    """By step: the facts that its frame shows wrongly."""
    end: Tally = field(default_factory=Tally)
    left_wrong: list[CheckResult] = field(default_factory=list)
    """The facts that were wrong when they were last in view."""


def follow_facts(trace: Trace) -> FactHistory:
    kinds = {trace.spec.evidence_for(check) for check in trace.spec.checks if check.facts}
    return _judged(trace) if "judge" in kinds else _probed(trace) if kinds else FactHistory()


def _judged(trace: Trace) -> FactHistory:
    """One step's changes count as one fact, and so does all the rest, if it did not stay."""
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


def _probed(trace: Trace) -> FactHistory:
    facts, steps = FactHistory(asked=requested_changes(trace)), trace.record.steps
    scripted = {path for paths in facts.asked.values() for path in paths}
    latest: dict[str, tuple[Any, CheckResult]] = {}
    """What each fact that was wrong when last in view was seen as, and its fault."""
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
    if seen is UNREADABLE:
        return CheckResult(check="", step=step, verdict="unknown", fact=path, expected=expected, note="unreadable")
    return CheckResult(check="", step=step, verdict="fail", fact=path, expected=expected, seen=seen)


def _worst(faults: list[CheckResult]) -> CheckResult:
    return next((fault for fault in faults if fault.verdict == "fail"), faults[0])


Timeline = dict[int, Verdict]
"""By step. A step at which the check has nothing to say is absent."""


class WrongFact(Frozen):
    path: str
    expected: JsonValue
    seen: JsonValue
    is_readable: bool


def timelines(trace: Trace, facts: FactHistory | None = None) -> dict[str, Timeline]:
    """Return each check's verdicts. `facts` saves following them again."""
    facts = facts or follow_facts(trace)
    return {
        check.id: _of_facts(check, trace, facts) if check.facts else _written(check, trace)
        for check in trace.spec.checks
    }


def turns(timeline: Timeline) -> Timeline:
    """The steps at which the verdict differs from the one before. Before the first, nothing has failed."""
    before = [timeline.get(0, "pass"), *timeline.values()]
    return {step: now for (step, now), then in zip(timeline.items(), before, strict=False) if now != then}


def wrong_facts(trace: Trace, step: int) -> list[WrongFact]:
    """What the probes read otherwise than the truth has it. None are listed for a frame whose scene is lost."""
    reading = trace.readings.frames.get(step)
    if reading is None or reading.lost:
        return []
    truth = {path: value_at(trace.record.steps[step].state, path) for path in trace.in_view(step)}
    return [
        WrongFact(path=path, expected=expected, seen=reading.facts.get(path), is_readable=path in reading.facts)
        for path, expected in truth.items()
        if path not in reading.facts or reading.facts[path] != expected
    ]


def _of_facts(check: Check, trace: Trace, facts: FactHistory) -> Timeline:
    asked = sorted(facts.asked) if check.facts == "change" else filter(trace.in_view, range(1, trace.last + 1))
    faults = {fault.step: fault.verdict for fault in (facts.unmet if check.facts == "change" else facts.disturbed)}
    return {step: faults.get(step, "pass") for step in asked}


def _written(check: Check, trace: Trace) -> Timeline:
    """A goal on exact state is followed from the start, so that the step at which it was reached shows."""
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
