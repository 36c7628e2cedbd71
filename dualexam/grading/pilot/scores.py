"""A coupled episode's readings, and its grade: the goal as the frames show it, and as the shadow has it."""

from dataclasses import replace
from statistics import fmean
from typing import cast

from ...core import PLAYER, Record
from ...core.grade import CheckResult, Grade
from ...core.words import JsonObject
from ...vision.reader import FrameReading
from ..facts import requested_changes
from ..failures import all_failures
from ..questions import questions
from ..readings import Bench, Readings
from ..states import in_view, value_at
from ..time_forms import settle
from ..trace import Trace
from . import judged
from .account import Account
from .mistakes import DistanceReader, Played, first_mistake
from .probed import Following

FALSE_SUCCESS = "the picture shows a success that did not happen"
UNSHOWN_SUCCESS = "the picture does not show a success that happened"


def read(record: Record, bench: Bench) -> Readings:
    case, readings = record.case, Readings() if record.case.photo else bench.probed(record)
    if case.spec.judged:
        readings = bench.answers(record, questions(record, bench.panel.rubric) if bench.panel else (), readings)
    if case.photo:
        bench.answers(record, judged.step_questions(record), readings)
        failing = judged.failing(record, readings.answers)
        return bench.answers(record, (judged.repair_question(record, step) for step in failing), readings)
    if bench.options.matched and not _all_met(Trace(record, readings), _in_truth(record)):
        moves = tuple(each.moves[PLAYER] for each in record.steps[1:])
        played = Played(case=case.hash, moves=moves, sighted=_sighted(record, Following(Trace(record, readings))))
        return replace(readings, own=bench.read(DistanceReader(record), played).value)
    return readings


def grade(trace: Trace) -> Grade:
    record, shown = trace.record, [settle(check, trace.last, trace.verdict) for check in trace.spec.checks]
    pictured, faults = _all_met(trace, shown), list[CheckResult]()
    if record.case.photo:
        account = judged.account(record, trace.readings.answers).model_copy(update={"pictured": pictured})
    else:
        following, true = Following(trace), _in_truth(record)
        found = {
            "pictured": pictured,
            "achieved": _all_met(trace, true),
            "went_wrong": _went_wrong(trace, following, true),
        }
        account, faults = following.account().model_copy(update=found), following.first_faults()
    success = pictured and account.achieved is not False
    mismatch = {(True, False): FALSE_SUCCESS, (False, True): UNSHOWN_SUCCESS}.get((pictured, bool(account.achieved)))
    return trace.graded(
        100.0 * success,
        success,
        metrics=_metrics(trace, account),
        labels={"diagnosis": mismatch} if mismatch and account.achieved is not None else {},
        details=account.model_dump(mode="json"),
        checks=(*faults, *shown),
        failures=all_failures(trace, requested_changes(trace)),
    )


def _all_met(trace: Trace, results: list[CheckResult]) -> bool:
    """A goal that is out of view is not shown."""
    goals = {goal.id for goal in trace.spec.goals}
    return all(
        each.verdict == "pass" or (each.verdict == "inapplicable" and each.check not in goals) for each in results
    )


def as_it_is(record: Record) -> dict[int, FrameReading]:
    """Every fact as the shadow has it, in view or not."""
    paths = {path for step in range(len(record.steps)) for path in in_view(record, step)}
    return {
        each.step: FrameReading(facts={path: value_at(each.state, path) for path in paths}) for each in record.steps
    }


def _in_truth(record: Record) -> list[CheckResult]:
    trace, spec = Trace(record, Readings(frames=as_it_is(record))), record.case.spec
    return [settle(check, trace.last, trace.verdict) for check in spec.checks if spec.evidence_for(check) == "probes"]


def _sighted(record: Record, following: Following) -> tuple[int, ...]:
    return tuple(step for step in range(1, len(record.steps)) if not following.differing(step - 1))


def _went_wrong(trace: Trace, following: Following, true: list[CheckResult]) -> int | None:
    if (distances := cast(JsonObject | None, trace.readings.own)) is None:
        return None
    sighted, rules = _sighted(trace.record, following), {check.id for check in trace.spec.constraints}
    breaches = [each.step for each in true if each.check in rules and each.verdict == "fail" and each.step in sighted]
    mistake = first_mistake(trace.record, sighted, lambda step: cast(int | None, distances.get(str(step))))
    return min(filter(None, [*breaches, mistake]), default=None)


def _metrics(trace: Trace, account: Account) -> dict[str, float]:
    drawn = [frame for step, frame in trace.readings.frames.items() if trace.record.steps[step].intent]
    lost = {"lost_frames": fmean(frame.lost for frame in drawn)} if drawn else {}
    return trace.action_counts() | {"discrepancies": float(len(account.discrepancies))} | lost
