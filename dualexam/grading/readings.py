"""Turns a record into readings, and those into a grade. Each reading is stored, so none is paid for twice."""

from dataclasses import replace

from ..core import Clip, Grade, InvalidError, ReaderContext, Readings, Record
from ..core.exam import exam_named
from ..core.grade import FrameReading
from ..core.record import Generated, Shot, shot_of
from ..loading.conditions import ConditionError, TooCostlyError
from ..vision.reader import ClipInView, ClipReader, FrameInView, ProbeReader
from .files import Examiner, File, FileReader, Work, needs_findings
from .judge import questions, with_answers


def read_record(record: Record, context: ReaderContext | None = None) -> Readings:
    """Have a record's exam read its evidence. Raises a `CallError` if a reader fails."""
    spec = record.case.spec
    if record.ended is None or record.ended.outcome != "scored":
        return Readings()
    if any(each.view and each.reference is None for each in record.steps) and not spec.judged:
        raise InvalidError("its record lacks the true frames that this grader needs. Run `dualexam rescore`")
    return exam_named(spec.exam).read(record, context or ReaderContext())


def read_for_checks(record: Record, context: ReaderContext) -> Readings:
    """Return the readings that a spec's goals and constraints need: of frames, of files and of judges."""
    spec, panel = record.case.spec, context.panel
    kinds = {spec.evidence_for(check) for check in spec.checks}
    left = record.ended.files if record.ended and "files" in kinds else {}
    work = Work(case=record.case.hash, files=left) if needs_findings(spec) else None
    readings = replace(
        read_with_probes(record, context) if "probes" in kinds else Readings(),
        files={name: context.read(FileReader(), File(name=name, blob=blob)) for name, blob in left.items()},
        rubric=panel.rubric if panel else None,
        findings=context.read(Examiner(record.case), work).value if work else None,
    )
    if spec.judged and spec.is_generated:
        return with_answers(readings, record, questions(record, panel.rubric) if panel else (), context)
    return readings


def read_with_probes(record: Record, context: ReaderContext) -> Readings:
    """Read each step's last frame, and the whole of each clip that ends on the scene."""
    in_view = {step: frame_in_view(record, step) for step in range(len(record.steps))}
    frames = {step: context.read(ProbeReader(), each) if each else FrameReading() for step, each in in_view.items()}
    reader, clips = ClipReader(), {}
    for step in range(1, len(record.steps)):
        if not frames[step].lost and (evidence := clip_in_view(record, step)):
            clips[step] = context.read(reader, evidence)
    return Readings(frames=frames, clips=clips)


def frame_in_view(record: Record, step: int) -> FrameInView | None:
    """Return the evidence for reading a step's last frame, or None if the step has no probes.

    The frame of step 0 is the true one, so only its facts are read.
    """
    view, reference = record.steps[step].view, record.steps[step].reference
    if view is None:
        return None
    shot = shot_of(record, step) if view.timed_paths else None
    return FrameInView(frame=record.frames[step], view=view, shot=shot, reference=reference if step else None)


def clip_in_view(record: Record, step: int) -> ClipInView | None:
    """Return the evidence for reading a step's clip, or None if it has no clip, or lacks a view or a reference."""
    before, after = record.steps[step - 1 : step + 1]
    if not (before.view and before.reference and after.view and after.reference and (shots := shots_of(record, step))):
        return None
    ends = {"before": (before.view, before.reference), "after": (after.view, after.reference)}
    return ClipInView(shots=tuple(shots), follows=record.frames[step - 1], **ends)


def shots_of(record: Record, step: int) -> list[Shot]:
    """Return the parts of clips that show a step. A still image has none, and a step drawn in parts has several."""
    if (last := shot_of(record, step)) is None:
        return []
    from ..media.video import timestamps

    parts = (event.generation.clip for event in record.of(Generated) if event.midway and event.step == step)
    return [*(Shot(clip, 0, len(timestamps(clip)) - 1) for clip in parts if isinstance(clip, Clip)), last]


def grade_readings(record: Record, readings: Readings) -> Grade:
    """Have a record's exam grade it.

    A condition that fails to evaluate makes the grade invalid, as a fault of the spec.

    Raises `ValueError` if the episode has not ended.
    """
    ended = record.ended
    if ended is None:
        raise ValueError("the episode has not ended")
    if ended.outcome != "scored":
        return Grade(outcome=ended.outcome, ending=ended.ending, reason=ended.reason, reason_code=ended.reason_code)
    try:
        grade = exam_named(record.case.spec.exam).grade(record, readings)
    except (ConditionError, TooCostlyError) as error:
        reason = f"a fault of the spec: {error}"
        return Grade(outcome="invalid", ending=ended.ending, reason=reason, reason_code="spec_fault")
    if record.case.corrects:
        return grade.model_copy(update={"labels": grade.labels | {"spec": "corrected after the run"}})
    return grade
