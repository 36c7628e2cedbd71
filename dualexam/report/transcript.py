"""Shows one episode's record as a transcript for a person to read."""

import json
from collections.abc import Iterator
from itertools import groupby

from pydantic import JsonValue
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..core import Blob, Grade, Observation, Record, Reply
from ..core import Text as TextPart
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
from ..providers.generators.inputs import action_words
from . import wording
from .boards import FACTORS
from .wording import plain

_MOST_CHANGES = 8
_MOST_FAILURES = 8
"""The most failures that are listed for one step."""


def render(title: str, record: Record, grade: Grade | None, findings: JsonValue = None) -> Iterator[RenderableType]:
    """Yield an episode's events, the `findings` in the files that it left, and its grade, for a terminal."""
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
        yield from _grading(grade)
    yield ""


def state_changes(before: JsonValue, after: JsonValue, path: str = "") -> Iterator[tuple[str, JsonValue, JsonValue]]:
    """Yield the dotted path, the old value and the new value of each thing that differs between two states."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before | after, key=lambda key: isinstance(after.get(key), dict)):
            yield from state_changes(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif before != after:
        yield path, before, after


def _grading(grade: Grade) -> Iterator[RenderableType]:
    shown = {heading: grade.metrics[name] for name, heading in FACTORS.items() if name in grade.metrics}
    factors = "".join(f", {heading} {wording.share(value)}" for heading, value in shown.items())
    yield Text(f"{grade.outcome}, score {wording.score(grade.score)}{factors}", "bold")
    yield from (plain(f"  {wording.failure(result)}") for result in grade.failed)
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
