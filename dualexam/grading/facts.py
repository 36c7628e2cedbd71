"""The short form of a world-model spec: the facts that a step changes must change, and the others must stay."""

from dataclasses import dataclass, field
from typing import Any

from ..core import Verdict
from ..core.conditions import UNREADABLE
from ..core.grade import CheckResult
from .questions import Asked, fact_questions
from .states import changed_in_view, value_at
from .trace import Trace

_NEVER_SEEN = object()
LOST = "the scene is lost"
ALREADY_SHOWN = "the frame before already showed it"


@dataclass
class Facts:
    """Faults carry no check id yet, and are in order of step."""

    requested: set[int] = field(default_factory=set)
    """The steps that change a visible fact."""
    unmet: list[CheckResult] = field(default_factory=list)
    """A step's change did not appear."""
    disturbed: list[CheckResult] = field(default_factory=list)
    """Another fact equals neither the previous frame nor the truth."""
    at_last: dict[str, CheckResult | None] = field(default_factory=dict)
    """Each fact that the script or the generator ever changed, with its fault when it was last visible."""
    mended: int = 0
    """How many of those only the generator changed, and put right again."""


def follow_facts(trace: Trace) -> Facts:
    kinds = {trace.spec.evidence_for(check) for check in trace.spec.checks if check.facts}
    return _judged(trace) if "judge" in kinds else _probed(trace) if kinds else Facts()


def _judged(trace: Trace) -> Facts:
    """One step's changes count as one fact, and so does all the rest, if it did not stay."""
    assert trace.readings.rubric is not None
    asked = fact_questions(trace.record, trace.readings.rubric)

    def fault(question: Asked) -> CheckResult | None:
        said = trace.readings.answers[question]
        verdict: Verdict = "fail" if said.answer == "no" else "unknown"
        return (
            None if said.answer == "yes" else CheckResult(check="", step=question[1], verdict=verdict, note=said.reason)
        )

    at_last = {each[0]: fault(each) for each in asked.kept} | {
        each[0]: fault(each) for each in asked.rest if fault(each)
    }
    unmet, disturbed = (list(filter(None, map(fault, each))) for each in (asked.change, asked.stay))
    return Facts({step for _, step in asked.change}, unmet, disturbed, at_last)


def _probed(trace: Trace) -> Facts:
    facts, steps, frames = Facts(), trace.record.steps, trace.readings.frames
    previous: dict[str, Any] = {path: frames[0].facts.get(path, UNREADABLE) for path in trace.in_view(0)}
    changed: dict[str, None] = {}
    scripted: set[str] = set()
    latest: dict[str, CheckResult | None] = {}
    for step in range(1, trace.last + 1):
        reading = frames[step]
        truth = {path: value_at(steps[step].state, path) for path in trace.in_view(step)}
        seen: dict[str, Any] = {path: reading.facts.get(path, UNREADABLE) for path in truth}
        wrong = {path: fault_in(step, path, truth[path], seen[path]) for path in truth if seen[path] != truth[path]}
        asked = changed_in_view(trace.record, step)
        stray = [path for path in wrong if path not in asked and seen[path] != previous.get(path, _NEVER_SEEN)]
        if asked:
            facts.requested.add(step)
        if reading.lost:
            # A lost frame changes no fact. If it did, it would add every easy fact to those that count.
            lost = CheckResult(check="", step=step, verdict="fail", note=LOST)
            wrong, stray = dict.fromkeys(truth, lost), []
            facts.disturbed.append(lost)
        if missed := [wrong[path] for path in asked if path in wrong]:
            facts.unmet.append(_worst(missed))
        elif asked and all(previous.get(path, _NEVER_SEEN) == truth[path] for path in asked):
            facts.unmet.append(
                fault_in(step, asked[0], truth[asked[0]], seen[asked[0]]).model_copy(update={"note": ALREADY_SHOWN})
            )
        if stray:
            facts.disturbed.append(_worst([wrong[path] for path in stray]))
        changed |= dict.fromkeys([*asked, *(path for path in stray if seen[path] is not UNREADABLE)])
        scripted.update(asked)
        latest |= {path: wrong.get(path) for path in truth}
        previous |= {} if reading.lost else seen
    # What the script changed out of view counts too, and so does whatever is left unreadable.
    changed |= {
        path: None
        for path, fault in latest.items()
        if fault or value_at(steps[-1].state, path) != value_at(steps[0].state, path)
    }
    facts.at_last = {path: latest[path] for path in changed}
    facts.mended = sum(fault is None and path not in scripted for path, fault in facts.at_last.items())
    return facts


def fault_in(step: int, path: str, expected: Any, seen: Any) -> CheckResult:
    if seen is UNREADABLE:
        return CheckResult(check="", step=step, verdict="unknown", fact=path, expected=expected, note="unreadable")
    return CheckResult(check="", step=step, verdict="fail", fact=path, expected=expected, seen=seen)


def _worst(faults: list[CheckResult]) -> CheckResult:
    return next((fault for fault in faults if fault.verdict == "fail"), faults[0])
