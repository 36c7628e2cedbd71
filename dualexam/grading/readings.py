"""Runs the readers that a record needs. Each reading is stored, so no evidence is read or paid for twice."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from pydantic import BaseModel

from ..core import InvalidError, Reader, Record
from ..core.grade import Grade
from ..core.options import Options
from ..core.rubric import Rubric
from ..core.shots import shot_of
from ..core.words import Exam, JsonObject, digest
from ..vision.reader import ClipInView, ClipReader, ClipReading, FrameInView, FrameReading, ProbeReader
from .examiner import Examiner, Work, needs_findings
from .files import File, FileReader, FileReading
from .judge import Panel, Verdict, majority, question_on
from .questions import Asked, questions
from .watching import shots_of

if TYPE_CHECKING:
    from .trace import Trace

E = TypeVar("E", bound=BaseModel)
R = TypeVar("R", bound=BaseModel)


class ReadingStore(Protocol):
    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None: ...

    def add_reading(self, evidence: str, reader: str, reading: R) -> R: ...


@dataclass(frozen=True)
class Readings:
    frames: dict[int, FrameReading] = field(default_factory=dict)
    """By step, from 0."""
    clips: dict[int, ClipReading] = field(default_factory=dict)
    """By step, for those that are clips."""
    files: dict[str, FileReading] = field(default_factory=dict)
    answers: dict[Asked, Verdict] = field(default_factory=dict)
    votes: dict[Asked, list[Verdict]] = field(default_factory=dict)
    """Each judge's own answer."""
    put: dict[str, Asked] = field(default_factory=dict)
    """By the key of its evidence, each question of a memory suite: these choose the frames that a judge is shown."""
    rubric: Rubric | None = None
    findings: JsonObject | None = None
    own: Any = None
    """Those of an exam that has its own readers."""


@dataclass(frozen=True)
class Bench:
    """What there is to read a record with."""

    store: ReadingStore | None = None
    panel: Panel | None = None
    options: Options = field(default_factory=Options)
    second: Panel | None = None
    """The second judge, alone."""

    @classmethod
    def of(cls, store: ReadingStore | None, judges: Panel | None, options: Options) -> "Bench":
        """A second judge is the last of a run's judges."""
        if judges is None or options.second_judge is None:
            return cls(store, judges, options)
        *voters, second = judges.judges
        return cls(store, Panel(judges.rubric, voters) if voters else None, options, Panel(judges.rubric, [second]))

    def needed_panel(self) -> Panel:
        if self.panel is None:
            raise InvalidError("this case needs a judge")
        return self.panel

    def read(self, reader: Reader[E, R], evidence: E) -> R:
        if self.store is None:
            return reader.read(evidence)
        key = reading_key(evidence)
        stored = self.store.reading(key, reader.version, reader.reading)
        return stored or self.store.add_reading(key, reader.version, reader.read(evidence))

    def frames(self, record: Record) -> dict[int, FrameReading]:
        """What the probes make of each step's last frame."""
        in_view = {step: frame_in_view(record, step) for step in range(len(record.steps))}
        return {step: self.read(ProbeReader(), each) if each else FrameReading() for step, each in in_view.items()}

    def probed(self, record: Record) -> Readings:
        """Read each step's last frame, and the whole of each clip that ends on the scene."""
        frames, reader, clips = self.frames(record), ClipReader(), {}
        for step in range(1, len(record.steps)):
            if not frames[step].lost and (evidence := clip_in_view(record, step)):
                clips[step] = self.read(reader, evidence)
        return Readings(frames=frames, clips=clips)

    def answers(self, record: Record, asked: Iterable[Asked], readings: Readings) -> Readings:
        """Adds the judges' answers to the readings."""
        panel = self.needed_panel()
        for text, step in dict.fromkeys(asked):
            question = question_on(record, step, text, panel.rubric)
            readings.votes[text, step] = [self.read(judge, question) for judge in panel.judges]
            readings.answers[text, step] = majority(readings.votes[text, step])
        return replace(readings, rubric=panel.rubric)


class OwnGrading(Protocol):
    """The module of this package that is named after the pilot or a memory suite."""

    def read(self, record: Record, bench: Bench) -> Readings: ...

    def grade(self, trace: "Trace") -> Grade: ...


def own_grading(exam: Exam) -> OwnGrading | None:
    return None if exam in ("agent", "wm") else cast(OwnGrading, import_module(f"{__package__}.{exam}"))


def read_record(
    record: Record, store: ReadingStore | None = None, panel: Panel | None = None, options: Options | None = None
) -> Readings:
    """Raises a `CallError` if a reader fails."""
    spec, bench = record.case.spec, Bench.of(store, panel, options or Options())
    if record.ended is None or record.ended.outcome != "scored":
        return Readings()
    if any(each.view and each.reference is None for each in record.steps) and not spec.judged:
        raise InvalidError("its record lacks the true frames that this grader needs. Run `dualexam rescore`")
    if own := own_grading(spec.exam):
        return own.read(record, bench)
    kinds = {spec.evidence_for(check) for check in spec.checks}
    left = record.ended.files if "files" in kinds else {}
    work = Work(case=record.case.hash, files=left)
    readings = replace(
        bench.probed(record) if "probes" in kinds else Readings(),
        files={name: bench.read(FileReader(), File(name=name, blob=blob)) for name, blob in left.items()},
        rubric=panel.rubric if panel else None,
        findings=bench.read(Examiner(record.case), work).value if needs_findings(spec) else None,
    )
    if spec.judged:
        return bench.answers(record, questions(record, panel.rubric) if panel else (), readings)
    return readings


def frame_in_view(record: Record, step: int) -> FrameInView | None:
    """The first frame is the true one, so only its facts are read."""
    view, reference = record.steps[step].view, record.steps[step].reference
    if view is None:
        return None
    shot = shot_of(record, step) if view.timed_paths else None
    return FrameInView(frame=record.frames[step], view=view, shot=shot, reference=reference if step else None)


def clip_in_view(record: Record, step: int) -> ClipInView | None:
    before, after = record.steps[step - 1 : step + 1]
    if not (before.view and before.reference and after.view and after.reference and (shots := shots_of(record, step))):
        return None
    ends = {"before": (before.view, before.reference), "after": (after.view, after.reference)}
    return ClipInView(shots=tuple(shots), follows=record.frames[step - 1], **ends)


def reading_key(evidence: BaseModel) -> str:
    """Stored readings hang on it, so a field that is added to evidence must leave its JSON as it was."""
    return digest(evidence.model_dump_json())
