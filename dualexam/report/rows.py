"""Flattens runs into one row for each episode or each step, for Parquet, CSV and pandas."""

import io
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple, cast, get_args

from ..core import Case, Grade, InputError, Record
from ..core.errors import install_hint
from ..core.record import Event, Replied, Stepped
from ..core.results import EpisodeResult, RunResult
from ..core.runs import Archive, StoredEpisode
from ..store.episodes import usage_columns
from . import wording

if TYPE_CHECKING:
    import pandas

_PANDAS_TYPES = {str: "string", int: "Int64", float: "float64", bool: "boolean"}
_PREFIXES = {"metrics": "metric", "labels": "label", "tags": "tag"}
"""The fields that hold a mapping, each with the prefix of the columns that its keys become."""


@dataclass(frozen=True)
class _Row:
    """The columns that both kinds of row have. The outcome and the score are those of the whole episode."""

    run: str
    config: str
    exam: str
    episode: str
    case: str
    variant: str | None
    repeat: int
    domain: str
    category: str
    cluster: str
    level: int | None
    outcome: str
    score: float | None


@dataclass(frozen=True)
class EpisodeRow(_Row):
    """The latest attempt at one episode."""

    success: bool | None
    ending: str
    failure_type: str | None
    failure: str | None
    answer: str | None
    steps: int
    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    seconds: float
    metrics: dict[str, float]
    labels: dict[str, str]
    tags: dict[str, str]


@dataclass(frozen=True)
class StepRow(_Row):
    """One step of an episode."""

    step: int
    action: str | None
    refused: str | None
    reply: str | None
    answer: str | None
    accuracy: float | None
    reward: float | None
    failure_type: str | None
    failure: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    seconds: float
    tags: dict[str, str]


class Column(NamedTuple):
    """One column of a table. Each value is of its kind, or None."""

    name: str
    kind: type
    values: list[Any]


class Graded(NamedTuple):
    """A graded episode of a run, as the report and the store have it."""

    run: RunResult
    case: Case
    result: EpisodeResult
    stored: StoredEpisode
    grade: Grade


def graded_episodes(archive: Archive, runs: Iterable[RunResult]) -> Iterator[Graded]:
    """Yield the runs' graded episodes, in the order of their reports. A row of a score table has none."""
    for run in (run for run in runs if run.episodes):
        cases = {case.id: case for case in archive.cases(run.id)}
        by_id = {each.key.id: each for each in archive.episodes(run.id)}
        for result in run.episodes:
            if (stored := by_id.get(result.id)) and stored.grade:
                yield Graded(run, cases[result.case], result, stored, stored.grade)


def failure_type(episode: EpisodeResult) -> str | None:
    """Return the kind of an episode's first failure, or None if it succeeded or has no score."""
    if episode.outcome != "scored" or episode.success:
        return None
    if fault := episode.labels.get("fault"):
        return f"fault: {fault}"
    typed = [each for each in (*episode.failed, episode.first_failure) if each and each.type]
    if found := episode.labels.get("diagnosis") or (min(typed, key=lambda each: each.step or 0).type if typed else ""):
        return found
    if episode.ending not in ("finished", "terminated"):
        return episode.ending.replace("_", " ")
    return "failed check" if episode.failed else "low score"


def episode_rows(archive: Archive, runs: Iterable[RunResult]) -> Iterator[EpisodeRow]:
    """Yield a row for each graded episode. Steps that a variant shares with its parent add no cost or time to it."""
    for each in graded_episodes(archive, runs):
        record, result = archive.record(each.stored.key, each.case), each.result
        own = _own_events(record, each)
        yield EpisodeRow(
            **_shared_columns(each),
            success=result.success,
            ending=result.ending,
            failure_type=failure_type(result),
            failure=wording.first_problem(result),
            answer=_answer(record.steps),
            steps=max(len(record.steps) - 1, 0),
            **_usage(own),
            seconds=sum(_seconds_by_step(own).values()),
            metrics=result.metrics,
            labels=result.labels,
        )


def step_rows(archive: Archive, runs: Iterable[RunResult]) -> Iterator[StepRow]:
    """Yield a row for each step of each graded episode, from step 1. A call for several steps counts at its first."""
    for each in graded_episodes(archive, runs):
        record, shared = archive.record(each.stored.key, each.case), _shared_columns(each)
        own, by_step = _own_events(record, each), dict[int, list[Event]]()
        for event in own:
            by_step.setdefault(event.step, []).append(event)
        seconds, grades = _seconds_by_step(own), {graded.step: graded for graded in each.grade.steps}
        replies = {(event.step, event.seat): event.reply.text for event in record.of(Replied)}
        failures = _failures_by_step(each.grade)
        for stepped in record.steps[1:]:
            step, moves = stepped.step, stepped.moves
            kind, failure = failures.get(step, (None, None))
            yield StepRow(
                **shared,
                step=step,
                action=_by_seat({seat: move.action for seat, move in moves.items()}),
                refused=_by_seat({seat: move.refused for seat, move in moves.items()}),
                reply=_by_seat({seat: replies.get((step, seat)) or None for seat in moves}),
                answer=_answer([stepped]),
                accuracy=grades[step].accuracy if step in grades else None,
                reward=grades[step].reward if step in grades else None,
                failure_type=kind,
                failure=failure,
                **_usage(by_step.get(step, ())),
                seconds=seconds.get(step, 0.0),
            )


def columns_of(kind: type[EpisodeRow | StepRow], rows: Iterable[EpisodeRow | StepRow]) -> list[Column]:
    """Turn rows of one kind into columns. Each metric, label and tag gets a column of its own."""
    listed, columns = list(rows), []
    for field in fields(kind):
        values, parts = [getattr(row, field.name) for row in listed], get_args(field.type)
        if prefix := _PREFIXES.get(field.name):
            for key in sorted({key for mapping in values for key in mapping}):
                columns.append(Column(f"{prefix}_{key}", parts[1], [mapping.get(key) for mapping in values]))
        else:
            columns.append(Column(field.name, parts[0] if parts else cast(type, field.type), values))
    return columns


def as_dataframe(kind: type[EpisodeRow | StepRow], rows: Iterable[EpisodeRow | StepRow]) -> "pandas.DataFrame":
    """Return rows as a DataFrame. Raises `InputError` if pandas is not installed."""
    try:
        import pandas
    except ImportError:
        raise InputError(f"a DataFrame needs pandas. {install_hint('reports')}", code="missing_dependency") from None
    columns = columns_of(kind, rows)
    return pandas.DataFrame({each.name: pandas.Series(each.values, dtype=_PANDAS_TYPES[each.kind]) for each in columns})


def as_parquet(columns: Sequence[Column]) -> bytes:
    """Return columns as a Parquet file. Raises `InputError` if pyarrow is not installed."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"Parquet needs pyarrow. {install_hint('parquet')}", code="missing_dependency") from None
    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    table = pyarrow.table({each.name: pyarrow.array(each.values, types[each.kind]) for each in columns})
    pyarrow.parquet.write_table(table, file := io.BytesIO())
    return file.getvalue()


def _shared_columns(each: Graded) -> dict[str, Any]:
    run, case, result = each.run, each.case, each.result
    return {
        "run": run.id,
        "config": run.config,
        "exam": run.exam,
        "episode": result.id,
        **result.model_dump(include={"case", "variant", "repeat", "outcome", "score"}),
        "domain": case.domain,
        "category": case.spec.category,
        "cluster": case.cluster,
        "level": case.spec.level,
        "tags": run.tags,
    }


def _own_events(record: Record, each: Graded) -> Sequence[Event]:
    """Return an episode's events without those of its parent, which come before its own first `began`."""
    begins = (position for position, event in enumerate(record.events) if event.kind == "began")
    return record.events[next(begins, 0) :] if each.stored.key.parent else record.events


def _usage(events: Iterable[Event]) -> dict[str, Any]:
    calls = [usage for usage in map(usage_columns, events) if usage["input_tokens"] is not None]
    costs = [usage["usd"] for usage in calls]
    tokens = {name: sum(usage[name] for usage in calls) for name in ("input_tokens", "output_tokens")}
    return {"calls": len(calls), **tokens, "usd": None if None in costs else sum(costs, 0.0)}


def _seconds_by_step(events: Sequence[Event]) -> dict[int, float]:
    """Return the time on the clock that each step took. The pause before a resume is left out."""
    seconds: dict[int, float] = {}
    for before, event in itertools.pairwise(events):
        if event.kind not in ("began", "replayed"):
            seconds[event.step] = seconds.get(event.step, 0.0) + max((event.time - before.time).total_seconds(), 0.0)
    return seconds


def _failures_by_step(grade: Grade) -> dict[int | None, tuple[str, str]]:
    """Return the type and the description of the first failure at each step."""
    checks = {each.step: (each.type or "failed check", wording.failure(each)) for each in reversed(grade.failed)}
    return checks | {each.step: (each.type, wording.frame_failure(each)) for each in reversed(grade.failures)}


def _answer(steps: Sequence[Stepped]) -> str | None:
    answers: dict[str, object] = {seat: None for stepped in steps for seat in stepped.moves}
    for stepped in steps:
        for seat, move in stepped.moves.items():
            if move.action and move.action["name"] == "finish":
                answers[seat] = move.action.get("answer")
    return _by_seat(answers)


def _by_seat(values: Mapping[str, object]) -> str | None:
    """Return a single seat's value, or those of several by seat. What is not text is given as JSON."""
    if all(value is None for value in values.values()):
        return None
    shown = next(iter(values.values())) if len(values) == 1 else values
    return shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
