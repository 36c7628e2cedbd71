"""Reads and grades a coupled episode: the goal in the frames and in the shadow, and the agent's first mistake."""

from collections.abc import Callable, Collection
from dataclasses import replace
from statistics import fmean
from typing import cast

from dualexam.core import PLAYER, Frozen, Grade, ReaderContext, Readings, Record, Shadow
from dualexam.core.actions import parse_action
from dualexam.core.base import JsonObject
from dualexam.core.grade import CheckResult, FrameReading
from dualexam.core.record import Move
from dualexam.grading.facts import requested_changes
from dualexam.grading.failures import all_failures
from dualexam.grading.files import Findings
from dualexam.grading.judge import questions, with_answers
from dualexam.grading.readings import read_with_probes
from dualexam.grading.trace import Trace, in_view, settle, value_at

from . import judged
from .account import Account, PilotOptions
from .probed import FactTracker

Distance = Callable[[int], int | None]
"""Returns the fewest actions that still lead to the goal after a step, or None if that is not known."""

FALSE_SUCCESS = "the picture shows a success that did not happen"
UNSHOWN_SUCCESS = "the picture does not show a success that happened"


class PlayedMoves(Frozen):
    """The moves of an episode, as the evidence from which its distances to the goal are found."""

    case: str
    """The hash of the case."""
    moves: tuple[Move, ...]
    sighted: tuple[int, ...]
    """The steps whose actions were chosen on a right picture."""


class DistanceReader:
    """The reader of distances to the goal. It stops at the first mistake, because a search from far away is slow."""

    version = "distances/1"
    reading = Findings

    def __init__(self, record: Record) -> None:
        self._record = record

    def read(self, evidence: PlayedMoves) -> Findings:
        """Replay the moves in a shadow, and return the distances that `first_mistake` needs, by step."""
        case, moves, found = self._record.case, iter(enumerate(evidence.moves, 1)), dict[str, int | None]()
        with case.start() as shadow:
            assert isinstance(shadow, Shadow)
            taken = 0

            def distance(step: int) -> int | None:
                nonlocal taken
                while taken < step:
                    taken, move = next(moves)
                    shadow.apply({PLAYER: parse_action(move.action, case.actions)} if move.action else {})
                if str(step) not in found:
                    way = shadow.way()
                    found[str(step)] = None if way is None else len(way)
                return found[str(step)]

            first_mistake(self._record, evidence.sighted, distance)
        return Findings(value=found)


def read(record: Record, context: ReaderContext) -> Readings:
    """Read the frames with probes or a judge. In a matched run that missed its goal, also find the distances to it."""
    case, readings = record.case, Readings() if record.case.photo else read_with_probes(record, context)
    if case.spec.judged:
        readings = with_answers(
            readings, record, questions(record, context.panel.rubric) if context.panel else (), context
        )
    if case.photo:
        with_answers(readings, record, judged.step_questions(record), context)
        failing = judged.failing(record, readings.answers)
        return with_answers(readings, record, (judged.repair_question(record, step) for step in failing), context)
    if PilotOptions.of(context.options).matched and not _all_met(Trace(record, readings), _in_truth(record)):
        moves = tuple(each.moves[PLAYER] for each in record.steps[1:])
        played = PlayedMoves(
            case=case.hash, moves=moves, sighted=_sighted(record, FactTracker(Trace(record, readings)))
        )
        return replace(readings, own=context.read(DistanceReader(record), played).value)
    return readings


def grade(trace: Trace) -> Grade:
    """Return the grade, which is 100 if the frames show success and any shadow agrees, and otherwise 0."""
    record, shown = trace.record, [settle(check, trace.last, trace.verdict) for check in trace.spec.checks]
    pictured, faults = _all_met(trace, shown), list[CheckResult]()
    if record.case.photo:
        account = judged.account(record, trace.readings.answers).model_copy(update={"pictured": pictured})
    else:
        tracker, true = FactTracker(trace), _in_truth(record)
        found = {
            "pictured": pictured,
            "achieved": _all_met(trace, true),
            "went_wrong": _went_wrong(trace, tracker, true),
        }
        account, faults = tracker.account().model_copy(update=found), tracker.first_faults()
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


def first_mistake(record: Record, sighted: Collection[int], distance: Distance) -> int | None:
    """Return the first of the `sighted` steps at which the agent made a mistake, or None.

    A mistake is an action that is refused or leaves the goal no nearer, a look or a wait that leaves it further away,
    or a finish before the goal is reached.
    """
    for stepped in (record.steps[step] for step in sorted(sighted)):
        move, before = stepped.moves[PLAYER], distance(stepped.step - 1)
        if move.refused:
            return stepped.step
        if before is None:
            continue
        if stepped.intent is None:
            return stepped.step if before else None
        after = distance(stepped.step)
        if after is None or after >= before + stepped.intent.is_check:
            return stepped.step
    return None


def true_readings(record: Record) -> dict[int, FrameReading]:
    """Return readings that have every fact as the shadow has it at each step, whether or not it is in view."""
    paths = {path for step in range(len(record.steps)) for path in in_view(record, step)}
    return {
        each.step: FrameReading(facts={path: value_at(each.state, path) for path in paths}) for each in record.steps
    }


def _all_met(trace: Trace, results: list[CheckResult]) -> bool:
    """Return whether every check is met. A constraint may be out of view, but a goal must be shown."""
    goals = {goal.id for goal in trace.spec.goals}
    return all(
        each.verdict == "pass" or (each.verdict == "inapplicable" and each.check not in goals) for each in results
    )


def _in_truth(record: Record) -> list[CheckResult]:
    trace, spec = Trace(record, Readings(frames=true_readings(record))), record.case.spec
    return [settle(check, trace.last, trace.verdict) for check in spec.checks if spec.evidence_for(check) == "probes"]


def _sighted(record: Record, tracker: FactTracker) -> tuple[int, ...]:
    return tuple(step for step in range(1, len(record.steps)) if not tracker.differing(step - 1))


def _went_wrong(trace: Trace, tracker: FactTracker, true: list[CheckResult]) -> int | None:
    if (distances := cast(JsonObject | None, trace.readings.own)) is None:
        return None
    sighted, rules = _sighted(trace.record, tracker), {check.id for check in trace.spec.constraints}
    breaches = [each.step for each in true if each.check in rules and each.verdict == "fail" and each.step in sighted]
    mistake = first_mistake(trace.record, sighted, lambda step: cast(int | None, distances.get(str(step))))
    return min(filter(None, [*breaches, mistake]), default=None)


def _metrics(trace: Trace, account: Account) -> dict[str, float]:
    drawn = [frame for step, frame in trace.readings.frames.items() if trace.record.steps[step].intent]
    lost = {"lost_frames": fmean(frame.lost for frame in drawn)} if drawn else {}
    return trace.action_counts() | {"discrepancies": float(len(account.discrepancies))} | lost
