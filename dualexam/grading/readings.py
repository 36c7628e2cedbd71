"""Runs the readers that a record needs. Each reading is stored, so no evidence is read or paid for twice."""

from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ..core import InvalidError, Reader, Record
from ..core.words import digest
from ..vision.reader import FrameInView, FrameReading, ProbeReader
from .files import File, FileReader, FileReading
from .judge import JudgeReader, Question, Verdict
from .time_forms import steps_asked

E = TypeVar("E", bound=BaseModel)
R = TypeVar("R", bound=BaseModel)


class ReadingStore(Protocol):
    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None: ...

    def add_reading(self, evidence: str, reader: str, reading: R) -> R: ...


@dataclass(frozen=True)
class Readings:
    frames: dict[int, FrameReading] = field(default_factory=dict)
    """By step, from 0."""
    files: dict[str, FileReading] = field(default_factory=dict)
    answers: dict[tuple[str, int], Verdict] = field(default_factory=dict)
    """By question and step."""


def read_record(record: Record, store: ReadingStore | None = None, judge: JudgeReader | None = None) -> Readings:
    """Raises a `CallError` if a reader fails."""
    spec, readings = record.case.spec, Readings()
    if record.ended is None or record.ended.outcome != "scored":
        return readings
    kinds = {spec.evidence_for(check) for check in spec.checks}
    if "probes" in kinds:
        for stepped, frame in zip(record.steps, record.frames, strict=True):
            in_view = stepped.view and FrameInView(frame=frame, view=stepped.view)
            readings.frames[stepped.step] = _read(ProbeReader(), in_view, store) if in_view else FrameReading()
    if "files" in kinds:
        for name, blob in record.ended.files.items():
            readings.files[name] = _read(FileReader(), File(name=name, blob=blob), store)
    for check in spec.checks:
        if spec.evidence_for(check) != "judge":
            continue
        if judge is None:
            raise InvalidError("this case needs a judge")
        for step in steps_asked(check, len(record.steps) - 1):
            cue, (before, after) = record.steps[step].cue, record.frames[step - 1 : step + 1]
            for text in check.conditions:
                prompt = cue.prompt if cue else ""
                asked = Question(
                    text=text, step=step, prompt=prompt, start=record.frames[0], before=before, after=after
                )
                readings.answers[text, step] = _read(judge, asked, store)
    return readings


def _read(reader: Reader[E, R], evidence: E, store: ReadingStore | None) -> R:
    if store is None:
        return reader.read(evidence)
    key = digest(evidence.model_dump_json())
    stored = store.reading(key, reader.version, reader.reading)
    return stored or store.add_reading(key, reader.version, reader.read(evidence))
