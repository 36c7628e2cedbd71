"""Shows one episode's record as a transcript for a person to read, and says in words why its checks failed."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeVar

from pydantic import JsonValue
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..core import Blob, Case, Grade, InputError, InvalidError, Observation, Record, Reply
from ..core import Text as TextPart
from ..core.exam import exam_named
from ..core.grade import CheckResult
from ..core.record import (
    Briefed,
    Ended,
    Event,
    Failed,
    Generated,
    Judged,
    Noted,
    Observed,
    Ordered,
    Replied,
    Revised,
    Stepped,
)
from ..core.results import EpisodeResult, Results, RunResult
from ..core.spec import Check, tokenize
from ..grading.trace import Trace, steps_asked
from ..loading.condition_paths import typed_paths
from ..loading.conditions import VARIABLES, ConditionError, TooCostlyError
from ..providers.generators.inputs import action_words
from ..store import Store
from . import wording
from .as_graded import AsGraded
from .boards import FACTORS
from .wording import plain

_MOST_CHANGES = 8
_MOST_FAILURES = 8
"""The most failures that are listed for one step."""
_MOST_VALUES, _MOST_CHARS = 8, 300
"""The most values that are given for one condition, and the most characters of each."""
_MOST_EXPLAINED = 50
"""The most episodes of a run whose records are read for its list of failures."""
_WHEN = {
    "at_end": "at the end",
    "always": "at every step",
    "ever": "at some step",
    "never": "at no step",
    "at_step": "at step {step}",
    "by_step": "by step {step}",
    "in_order": "in this order",
}

R = TypeVar("R", bound=Results)


class Explanation(NamedTuple):
    """A failed check in words."""

    result: CheckResult
    wanted: str
    """What the check asks for. It is empty if the spec has no written condition for it."""
    found: str
    """What was there instead. It is empty if the evidence cannot be read."""


def render(title: str, record: Record, grade: Grade | None, trace: Trace | None = None) -> Iterator[RenderableType]:
    """Yield an episode's events, the findings in the files that it left, and its grade, for a terminal."""
    findings = trace.readings.findings if trace else None
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    has_seats = any(len(briefed.briefings) > 1 for briefed in record.of(Briefed))
    for event in record.events:
        seat = f" ({event.seat})" if has_seats and isinstance(event, Observed | Replied) else ""
        for label, text in _lines(event, record):
            table.add_row(str(event.step), plain(label + seat), plain(text))
    for path, _, found in state_changes({}, findings or {}):
        table.add_row("", "found", plain(f"{path} = {wording.value(found, quoted=True)}"))
    yield from (plain(title, "bold"), table)
    if grade is not None:
        yield from _grading(grade, explanations(record.case, grade, trace))
    yield ""


def state_changes(before: JsonValue, after: JsonValue, path: str = "") -> Iterator[tuple[str, JsonValue, JsonValue]]:
    """Yield the dotted path, the old value and the new value of each thing that differs between two states."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before | after, key=lambda key: isinstance(after.get(key), dict)):
            yield from state_changes(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif before != after:
        yield path, before, after


def explanations(case: Case, grade: Grade | None, trace: Trace | None) -> list[Explanation]:
    """Return what each failed check wanted and what was there, earliest first."""
    checks = {check.id: check for check in (trace.spec if trace else case.spec).checks if not check.facts}
    return [
        Explanation(result, _wanted(check, case), _found(check, result, trace))
        if (check := checks.get(result.check))
        else Explanation(result, "", "")
        for result in (grade.failed if grade else ())
    ]


def with_explanations(report: R, archive: Store, *, of_control_agents: bool = False) -> R:
    """Return a report for a terminal, in which the first failed check of each episode has a note that explains it."""

    def is_wanted(run: RunResult) -> bool:
        return of_control_agents or not run.control or exam_named(run.exam).world != "environment"

    runs = tuple(_explained(run, archive) if is_wanted(run) else run for run in report.runs)
    return report.model_copy(update={"runs": runs})


def _explained(run: RunResult, archive: Store) -> RunResult:
    """Add the notes to one run. If it has many failures, they say only what was wanted, so that they can be merged."""
    failed = [each for each in run.episodes if each.failed and not each.variant and not each.failed[0].fact]
    if not failed:
        return run
    cases = {case.id: case for case in archive.cases(run.id)}
    checks = {each.id: check for each in failed if (check := _unexplained(each.failed[0], cases[each.case]))}
    traces = dict(_traces(archive, run.id, cases, checks)) if 0 < len(checks) <= _MOST_EXPLAINED else {}

    def with_note(episode: EpisodeResult) -> EpisodeResult:
        check, trace, (result, *others) = checks[episode.id], traces.get(episode.id), episode.failed
        found = _found(check, result, trace) or result.note
        note = _shortened(f"wanted {_wanted(check, cases[episode.case])}") + (f" Found: {found}" if found else "")
        return episode.model_copy(update={"failed": (result.model_copy(update={"note": note}), *others)})

    return run.model_copy(update={"episodes": tuple(with_note(e) if e.id in checks else e for e in run.episodes)})


def _unexplained(result: CheckResult, case: Case) -> Check | None:
    """Return the written check behind a result that has no note, or only a judge's reason."""
    check = next((each for each in case.spec.checks if each.id == result.check and not each.facts), None)
    return check if check and (not result.note or case.spec.evidence_for(check) == "judge") else None


def _traces(
    archive: Store, run: str, cases: Mapping[str, Case], episodes: Collection[str]
) -> Iterator[tuple[str, Trace | None]]:
    """Yield the id and the trace of each of these episodes, except those that are damaged."""
    info = archive.run(run).info
    for stored in (each for each in archive.each_episode(run) if each.key.id in episodes):
        with suppress(InvalidError, InputError):
            yield (
                stored.key.id,
                AsGraded(archive, info, stored).trace(archive.record(stored.key, cases[stored.key.case])),
            )


def _wanted(check: Check, case: Case) -> str:
    when = _WHEN[check.form].format(step=check.timed and check.timed.step)
    evidence, asked = case.spec.evidence_for(check), case.row.questions if case.row else {}
    conditions = [" ".join(asked.get(each, each).split()) for each in check.conditions]
    if evidence == "judge":
        return f"{when}, a yes to " + ", then to ".join(f'"{each}"' for each in conditions) + "."
    if evidence == "function":
        return f"full credit for the answer from the function {conditions[0]}."
    written = ", then ".join(f"`{each}`" for each in conditions)
    return f'{when}, that "{check.question}" ({written}).' if check.question else f"{when}, that {written}."


def _found(check: Check, result: CheckResult, trace: Trace | None) -> str:
    """Say what a failed check found at the step that settled it, or nothing if the readings do not tell."""
    try:
        return _evidence(check, result, trace) if trace else ""
    except (ConditionError, TooCostlyError, KeyError):  # Another version of the grader may have stored less.
        return ""


def _evidence(check: Check, result: CheckResult, trace: Trace) -> str:
    step, evidence = min(result.step or trace.last, trace.last), trace.spec.evidence_for(check)
    condition, reached = _first_unmet(check, trace) if check.in_order else (check.conditions[0], "")
    if evidence in ("judge", "function"):
        said = trace.readings.answers.get((condition, step))
        given = "" if trace.answer in (None, "") else f"the agent answered {_value(trace.answer)}, and "
        if said is None or (not given and not trace.record.frames):
            return f"{said.reason}." if said else ""
        verdict = f"the judge answered {said.answer}: " if evidence == "judge" else ""
        return f"{reached}{given}{verdict}{said.reason}"
    if evidence == "probes" and step in trace.readings.frames and trace.readings.frames[step].lost:
        return f"at step {step}, the scene was not found in the frame."
    parts = _conjuncts(condition)
    unmet = [] if check.form == "never" else [each for each in parts if _evaluated(each, step, trace) is not True]
    values = dict(pair for part in unmet or parts for pair in _values_read(part, step, trace))
    told = [f"{path} was {value}" for path, value in values.items()][:_MOST_VALUES]
    which = "`" + "` and `".join(unmet) + "` did not hold" if 0 < len(unmet) < len(parts) else ""
    details = ": ".join(filter(None, [which, ", ".join(told)]))
    return f"{reached}at step {step}, {details}." if details else reached.rstrip("; ")


def _first_unmet(check: Check, trace: Trace) -> tuple[str, str]:
    """Return the first condition of an `in_order` check that never held in its turn, and words that say so."""
    remaining = iter(steps_asked(check, trace.last))
    for number, condition in enumerate(check.conditions, 1):
        if not any(trace.verdict(check, condition, step) == "pass" for step in remaining):
            return condition, f"condition {number} of {len(check.conditions)} never held in its turn; "
    return check.conditions[-1], ""


def _conjuncts(condition: str) -> list[str]:
    """Split a condition into the parts that must all hold."""
    cuts, depth, place = [], 0, 0
    for token in tokenize(condition):
        place = condition.index(token, place) + len(token)
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth == 0 and token in ("||", "?"):
            return [condition]
        if depth == 0 and token == "&&":
            cuts.append(place - len(token))
    return [condition[start + 2 : end].strip() for start, end in pairwise([-2, *cuts, len(condition)])]


def _values_read(condition: str, step: int, trace: Trace) -> Iterator[tuple[str, str]]:
    """Yield each path that a condition reads, with its value in words."""
    with suppress(InputError):
        for path, _ in typed_paths(tokenize(condition), dict.fromkeys(VARIABLES, Any)):
            whole = path.partition("[")[0]  # An index may name a loop's variable, or an item that is absent.
            if whole.partition(".")[0] in VARIABLES:
                value = _evaluated(path, step, trace)
                if value is None and whole != path and (container := _evaluated(whole, step, trace)) is not None:
                    yield whole, _value(container)
                else:
                    yield path, "missing or unreadable" if value is None else _value(value)


def _evaluated(source: str, step: int, trace: Trace) -> object:
    try:
        return trace.value_of(source, step)
    except (ConditionError, TooCostlyError):
        return None


def _value(found: object) -> str:
    return _shortened(
        f"{found:.10g}" if isinstance(found, float) else json.dumps(found, ensure_ascii=False, default=str)
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARS else f"{text[:_MOST_CHARS]}…"


def _grading(grade: Grade, explained: list[Explanation]) -> Iterator[RenderableType]:
    shown = {heading: grade.metrics[name] for name, heading in FACTORS.items() if name in grade.metrics}
    factors = "".join(f", {heading} {wording.share(value)}" for heading, value in shown.items())
    yield Text(f"{grade.outcome}, score {wording.score(grade.score)}{factors}", "bold")
    for result, wanted, found in explained:
        yield plain(f"  {wording.failure(result)}")
        yield from (plain(f"    {name}: {words}") for name, words in (("wanted", wanted), ("found", found)) if words)
    if grade.steps:
        yield Text(f"rewards by step: {' '.join(f'{step.reward:.2f}' for step in grade.steps)}")
    if grade.failures:
        yield Text("wrong in the generated frames:")
    for step, of_step in groupby(grade.failures, lambda failure: failure.step):
        failures = list(of_step)
        yield from (plain(f"  {wording.frame_failure(failure)}") for failure in failures[:_MOST_FAILURES])
        if len(failures) > _MOST_FAILURES:
            yield Text(f"  step {step}: {len(failures) - _MOST_FAILURES} more, which --json lists", "dim")


def _lines(event: Event, record: Record) -> Iterator[tuple[str, str]]:
    match event:
        case Briefed():
            for seat, text in event.briefings.items():
                if text:
                    yield f"briefed ({seat})" if len(event.briefings) > 1 else "briefed", text
            yield from (("start", _blob(frame)) for frame in [event.frame] if frame)
        case Observed():
            yield "shown", _parts(event.observation)
        case Replied():
            yield "replied", _reply(event.reply)
        case Stepped(step=step) if step > 0:
            for move in event.moves.values():
                yield ("invalid", move.refused) if move.refused else ("acted", json.dumps(move.action))
            if event.cue:
                yield "prompt", action_words(event.cue, record.case.spec.instruction)
            changes = [
                f"{path} = {wording.value(new, quoted=True)}"
                for path, _, new in state_changes(record.steps[step - 1].state, event.state)
            ]
            more = f", and {len(changes) - _MOST_CHANGES} more" if len(changes) > _MOST_CHANGES else ""
            if event.state:  # A world of files has none.
                yield "effect", ", ".join(changes[:_MOST_CHANGES]) + more or "none"
        case Ordered():
            yield "ordered", event.job
        case Generated():
            yield "drew", _blob(event.generation.clip) + (", chained to the clip before" if event.seam else "")
        case Judged():
            yield "judged", f"{event.question} {_reply(event.reply)}"
        case Noted():
            yield "notes", event.notes
        case Revised():
            yield "revised", event.prompt
        case Failed():
            yield "failed", event.reason
        case Ended():
            yield "ended", f"{event.ending}{f': {event.reason}' if event.reason else ''}"
            yield from (("left", f"{name} {_blob(blob)}") for name, blob in event.files.items())


def _blob(blob: Blob) -> str:
    return f"[{blob.media_type} {blob.sha256[:12]}]"


def _parts(observation: Observation) -> str:
    parts = [part.text if isinstance(part, TextPart) else _blob(part) for part in observation]
    return ("\n" if any("\n" in part for part in parts) else " ").join(parts)


def _reply(reply: Reply) -> str:
    return "\n".join([reply.text.strip(), *(f"{call.name}({call.arguments})" for call in reply.calls)]).strip()
