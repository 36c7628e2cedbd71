"""Runs the readers that a record needs. Each reading is stored, so no evidence is read or paid for twice."""

from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ..core import InvalidError, Reader, Record
from ..core.rubric import Rubric
from ..core.shots import shot_of
from ..core.words import digest
from ..vision.reader import FrameInView, FrameReading, ProbeReader
from .files import File, FileReader, FileReading
from .judge import Panel, Verdict, majority, question_on
from .questions import Asked, questions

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
    answers: dict[Asked, Verdict] = field(default_factory=dict)
    votes: dict[Asked, list[Verdict]] = field(default_factory=dict)
    """Each judge's own answer."""
    rubric: Rubric | None = None


def read_record(record: Record, store: ReadingStore | None = None, panel: Panel | None = None) -> Readings:
    """Raises a `CallError` if a reader fails."""
    spec, readings = record.case.spec, Readings(rubric=panel.rubric if panel else None)
    if record.ended is None or record.ended.outcome != "scored":
        return readings
    kinds = {spec.evidence_for(check) for check in spec.checks}
    if "probes" in kinds:
        for step in range(len(record.steps)):
            in_view = frame_in_view(record, step)
            readings.frames[step] = _read(ProbeReader(), in_view, store) if in_view else FrameReading()
    if "files" in kinds:
        for name, blob in record.ended.files.items():
            readings.files[name] = _read(FileReader(), File(name=name, blob=blob), store)
    if spec.judged:
        if panel is None:
            raise InvalidError("this case needs a judge")
        for text, step in dict.fromkeys(questions(record, panel.rubric)):
            question = question_on(record, step, text, panel.rubric)
            readings.votes[text, step] = [_read(judge, question, store) for judge in panel.judges]
            readings.answers[text, step] = majority(readings.votes[text, step])
    return readings


def frame_in_view(record: Record, step: int) -> FrameInView | None:
    if (view := record.steps[step].view) is None:
        return None
    return FrameInView(frame=record.frames[step], view=view, shot=shot_of(record, step) if view.timed_paths else None)


def reading_key(evidence: BaseModel) -> str:
    """Stored readings hang on it, so a field that is added to evidence must leave its JSON as it was."""
    return digest(evidence.model_dump_json())


def _read(reader: Reader[E, R], evidence: E, store: ReadingStore | None) -> R:
    if store is None:
        return reader.read(evidence)
    key = reading_key(evidence)
    stored = store.reading(key, reader.version, reader.reading)
    return stored or store.add_reading(key, reader.version, reader.read(evidence))
