"""Each check's verdict at each step."""

from pydantic import JsonValue

from ..core import Frozen, Verdict
from ..core.conditions import ConditionError
from ..core.spec import Check
from .facts import Facts, follow_facts
from .states import value_at
from .time_forms import settle, steps_asked
from .trace import Trace

Timeline = dict[int, Verdict]
"""By step. A step at which the check has nothing to say is absent."""


class WrongFact(Frozen):
    path: str
    expected: JsonValue
    seen: JsonValue
    is_readable: bool


def timelines(trace: Trace, facts: Facts | None = None) -> dict[str, Timeline]:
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


def _of_facts(check: Check, trace: Trace, facts: Facts) -> Timeline:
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
