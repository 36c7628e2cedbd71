"""Evaluates a spec's checks on a record.

A `Trace` gives the verdict of one condition at one step, and `settle` combines those into a check's verdict on the
whole episode.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import JsonValue

from ..core import Grade, Readings, Record, Verdict
from ..core.grade import CheckResult, FrameReading, Moment
from ..core.record import Briefed, Move, shot_of
from ..core.spec import Check, tokenize
from ..loading.conditions import UNREADABLE, ConditionError, NullError, evaluate, mentions

AtStep = Callable[[Check, str, int], Verdict]
"""A function that says whether one of a check's conditions is as it should be at a step: true, or false for `never`."""

_ANSWERS = {"yes": True, "no": False, "unknown": None}


class Trace:
    """A record with its readings. It gives conditions their variables at each step, and evaluates them."""

    def __init__(self, record: Record, readings: Readings) -> None:
        self.record, self.readings = record, readings
        self.spec = record.case.spec
        self.last = len(record.steps) - 1
        briefed = record.of(Briefed)[0]
        self._seats = list(briefed.briefings)
        self._no_arguments = {name: None for tool in briefed.tools for name in tool.parameters["properties"]}

    def in_view(self, step: int) -> list[str]:
        """Return the paths of the facts that can be read at a step."""
        return in_view(self.record, step)

    def verdict(self, check: Check, condition: str, step: int) -> Verdict:
        """Return whether the condition is as the check wants it. `always` and `never` apply to the whole clip."""
        verdict = self._verdict(check, condition, step)
        return "fail" if verdict == "pass" and self.breaking_moment(check, step) else verdict

    def breaking_moment(self, check: Check, step: int) -> Moment | None:
        """Return the first frame within a step's clip at which an `always` or a `never` is broken."""
        clip = self.readings.clips.get(step)
        for moment in clip.moments if clip and check.form in ("always", "never") else ():
            if self._at(step, moment.facts)._verdict(check, check.conditions[0], step) != "pass":
                return moment
        return None

    def _at(self, step: int, facts: dict[str, JsonValue]) -> "Trace":
        """Return this trace as if a step had ended on a frame with these facts."""
        frames = self.readings.frames | {step: FrameReading(facts=facts)}
        return Trace(self.record, replace(self.readings, frames=frames))

    def _verdict(self, check: Check, condition: str, step: int) -> Verdict:
        evidence = self.spec.evidence_for(check)
        if evidence in ("judge", "function"):
            value = _ANSWERS[self.readings.answers[condition, step].answer]
        elif evidence == "probes" and self.readings.frames[step].lost:
            return "fail"
        else:
            try:
                value = self._value(condition, step)
            except ConditionError:
                # What an agent did or left undone never makes its episode invalid.
                if self._needs_what_is_absent(condition, step):
                    return "pass" if check.form in ("always", "never") else "fail"
                if mentions(condition, "answer"):
                    return "fail"
                raise
        if value is None:
            has_shadow = evidence == "probes" and not self.spec.reads_photo
            out_of_view = has_shadow and evaluate(condition, self._variables(step, perfect=True)) is None
            return "inapplicable" if out_of_view else "unknown"
        if not isinstance(value, bool):
            raise ConditionError(f"`{condition}` gave {value!r}, not true or false")
        return "pass" if value != (check.form == "never") else "fail"

    def metric(self, source: str, **more: Any) -> Any:
        """Return a metric after the last step, or None if it has no value.

        0 would look perfect for a count of errors.
        """
        try:
            return self._value(source, self.last, **more)
        except NullError:
            return None
        except ConditionError:
            if mentions(source, "answer"):
                return None
            raise

    def value_of(self, source: str, step: int) -> Any:
        """Return an expression's value at a step, or None if it is unreadable. It may raise `ConditionError`."""
        return self._value(source, step)

    def progress(self, source: str, step: int) -> Any:
        """Return a goal's partial credit.

        It is 0 if it cannot be read, or needs an answer that is missing or unusable.
        """
        try:
            return self._value(source, step) or 0.0
        except ConditionError:
            if mentions(source, "answer"):
                return 0.0
            raise

    def action_counts(self) -> dict[str, float]:
        """Return the numbers of steps, of valid actions and of invalid actions, as metrics."""
        moves = [move for stepped in self.record.steps for move in stepped.moves.values()]
        invalid = sum(bool(move.refused) for move in moves)
        counts = {"steps": self.last, "valid_actions": len(moves) - invalid, "invalid_actions": invalid}
        return {name: float(count) for name, count in counts.items()}

    def graded(self, score: float, success: bool, **fields: Any) -> Grade:
        """Return a scored grade with the episode's ending. `fields` are further fields of `Grade`."""
        ended = self.record.ended
        assert ended is not None
        return Grade(outcome="scored", ending=ended.ending, reason=ended.reason, score=score, success=success, **fields)

    def _value(self, source: str, step: int, **more: Any) -> Any:
        if step == 0 and mentions(source, "findings"):  # Findings describe what was left at the end.
            return None
        try:
            return evaluate(source, self._variables(step) | more)
        except ConditionError:
            if mentions(source, "files"):
                return None  # A file is missing, or does not have the shape that was asked for.
            raise

    def _needs_what_is_absent(self, source: str, step: int) -> bool:
        """Return whether a condition uses an answer that is not yet given, or an argument that the action lacks."""
        actions = [self._action(self.record.steps[step].moves.get(seat)) for seat in self._seats]
        absent = {name for action in actions for name, value in action.items() if value is None}
        lacks_argument = mentions(source, "action") and not absent.isdisjoint(tokenize(source))
        return lacks_argument or (mentions(source, "answer") and None in self._answers(step).values())

    def _variables(self, step: int, *, perfect: bool = False) -> dict[str, Any]:
        """Return the variables of conditions at a step.

        With `perfect`, the probes are taken to read all that is in view.
        """
        steps = self.record.steps
        states = {"state": step, "prev": max(step - 1, 0), "start": 0}
        variables: dict[str, Any] = {
            name: self._seen(at, perfect) if self.readings.frames else steps[at].state for name, at in states.items()
        }
        files = {name: file.value if file.readable else UNREADABLE for name, file in self.readings.files.items()}
        return variables | {
            "step": step,
            "truth": steps[step].state,
            "action": self._by_seat({seat: self._action(steps[step].moves.get(seat)) for seat in self._seats}),
            "answer": self._by_seat(self._answers(step)),
            "row": self.record.case.row and self.record.case.row.values,
            "files": files if step else {},
            "findings": self.readings.findings,
        }

    @property
    def answer(self) -> JsonValue:
        """The answer at the end of the episode: None if there is none, and by seat if there are several seats."""
        answer: JsonValue = self._by_seat(self._answers(self.last))
        return answer

    def _by_seat(self, values: Mapping[str, Any]) -> Any:
        return values[self._seats[0]] if len(self._seats) == 1 else values

    def _action(self, move: Move | None) -> dict[str, Any]:
        """Return a move as conditions see it.

        It has every action's arguments, so `action.cell == 'A1'` is false for `finish`.
        """
        if move is None or move.action is None or move.refused:
            return self._no_arguments | {"name": "invalid" if move else "none"}
        return self._no_arguments | move.action

    @cached_property
    def _finishes(self) -> dict[str, tuple[int, JsonValue]]:
        """The step at which each seat finished, and its answer."""
        return {
            seat: (stepped.step, move.action.get("answer"))
            for stepped in self.record.steps
            for seat, move in stepped.moves.items()
            if move.action and move.action["name"] == "finish"
        }

    def _answers(self, step: int) -> dict[str, JsonValue]:
        given = {seat: answer for seat, (at, answer) in self._finishes.items() if at <= step}
        return {seat: given.get(seat) for seat in self._seats}

    @cached_property
    def _paths(self) -> list[str]:
        views = [each.view for each in self.record.steps if each.view]
        paths = (view.objects.paths if view.objects else view.paths + view.timed_paths for view in views)
        return list(dict.fromkeys(path for each in paths for path in each))

    def _seen(self, step: int, perfect: bool) -> dict[str, Any]:
        """Return the state as the probes read it at a step, with `UNREADABLE` for each fact that they did not."""
        facts: Mapping[str, Any] = self.readings.frames[step].facts
        if perfect:
            facts = {path: value_at(self.record.steps[step].state, path) for path in self.in_view(step)}
        state: dict[str, Any] = {}
        for path in self._paths:
            *parents, name = path.split(".")
            level = state
            for parent in parents:
                level = level.setdefault(parent, {})
            level[name] = facts.get(path, UNREADABLE)
        return state


def value_at(state: JsonValue, path: str) -> JsonValue:
    """Return the value at a dotted path in a state. Raises `ConditionError` if the state does not have it."""
    for key in path.split("."):
        if not isinstance(state, dict) or key not in state:
            raise ConditionError(f"a probe fills {path}, which the true state does not have")
        state = state[key]
    return state


def in_view(record: Record, step: int) -> list[str]:
    """Return the paths of the facts that can be read at a step. A fact that takes time to show needs a clip."""
    if (view := record.steps[step].view) is None:
        return []
    timed = view.timed_paths
    return view.paths + timed if timed and shot_of(record, step) else view.paths


def changed_in_view(record: Record, step: int) -> list[str]:
    """Return the paths of the facts in view whose true value changed in this step."""
    before, after = (each.state for each in record.steps[step - 1 : step + 1])
    return [path for path in in_view(record, step) if value_at(after, path) != value_at(before, path)]


def steps_asked(check: Check, last: int) -> range:
    """Return the steps that a check looks at. Step 0 is not among them, unless the episode ended there."""
    if check.at_end:
        return range(last, last + 1)
    if check.at_step:
        return range(check.at_step.step, min(check.at_step.step, last) + 1)
    return range(1, min(check.by_step.step if check.by_step else last, last) + 1)


def settle(check: Check, last: int, at_step: AtStep) -> CheckResult:
    """Return a check's verdict on a whole episode, from its verdicts at single steps. `last` is the last step."""
    steps = steps_asked(check, last)
    if check.in_order:
        return _in_order(check, steps, at_step)
    first: dict[Verdict, int] = {}
    for step in steps:
        first.setdefault(at_step(check, check.conditions[0], step), step)
    end = steps[-1] if steps else last
    if check.form in ("always", "never"):
        verdict = _strongest(first, "fail", "unknown", "pass", "inapplicable") or "pass"
        return CheckResult(check=check.id, verdict=verdict, step=end if verdict == "pass" else first[verdict])
    verdict = _strongest(first, "pass", "unknown", "fail", "inapplicable") or "fail"
    return CheckResult(check=check.id, verdict=verdict, step=end if verdict == "fail" else first[verdict])


def is_met(result: CheckResult) -> bool:
    """Return whether a check passed or did not apply."""
    return result.verdict in ("pass", "inapplicable")


def _strongest(found: dict[Verdict, int], *order: Verdict) -> Verdict | None:
    """Return the first verdict in `order` that was found."""
    return next((verdict for verdict in order if verdict in found), None)


def _in_order(check: Check, steps: range, at_step: AtStep) -> CheckResult:
    """Return the verdict of an `in_order` check: each condition must hold at a later step than the one before it."""

    def done_by(*accepted: Verdict) -> int | None:
        remaining: Iterator[int] = iter(steps)
        step = None
        for condition in check.conditions:
            step = next((step for step in remaining if at_step(check, condition, step) in accepted), None)
            if step is None:
                break
        return step

    if step := done_by("pass"):
        return CheckResult(check=check.id, verdict="pass", step=step)
    return CheckResult(check=check.id, verdict="unknown" if done_by("pass", "unknown") else "fail", step=len(steps))
