"""Recovers the readings and verdicts behind an episode's grading. It calls no model, and stores nothing."""

import re
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel, Field

from ..core import CallError, Frozen, Image, InvalidError, Readings, Record, View
from ..core.base import JsonObject
from ..core.exam import Illustration, exam_named
from ..core.grade import FrameReading, reading_key
from ..core.record import Replayed, Shot, shot_of
from ..core.runs import Archive, RunInfo, StoredEpisode
from ..grading.facts import Timeline, timelines
from ..grading.files import Findings
from ..grading.judge import questions, with_answers
from ..grading.trace import Trace
from ..grading.versions import is_current
from ..runtime.gradings import context_of, trace_of, with_checks_of_run
from ..runtime.replay import lacks_references
from ..vision.reader import ProbeReader

M = TypeVar("M", bound=BaseModel)
_PROBES = re.compile(r"\bprobes/\d+\b")


class UsedReading(Frozen):
    """A stored reading, with the key under which it is stored."""

    evidence: str
    """The hash of what was read."""
    reader: str
    reading: JsonObject


class _FrameWithoutReference(Frozen):
    """The evidence under whose hash a frame's reading is stored, in a record that has no references."""

    frame: Image
    view: View
    shot: Shot | None = Field(default=None, exclude_if=lambda shot: shot is None)


def keys_without_references(record: Record) -> dict[int, str]:
    """Return, by step, the key of each frame's stored reading in a record that has no references."""
    keys = {}
    for stepped, frame in zip(record.steps, record.frames, strict=False):
        if stepped.view and not stepped.reference:
            shot = shot_of(record, stepped.step) if stepped.view.timed_paths else None
            keys[stepped.step] = reading_key(_FrameWithoutReference(frame=frame, view=stepped.view, shot=shot))
    return keys


def before_replay(record: Record) -> Record:
    """Return the record as it was played, without what a replay has added to it since."""
    return Record(record.case, (event for event in record.events if not isinstance(event, Replayed)))


class AsGraded:
    """The readings and verdicts that one episode's latest grading rested on.

    If another version of the grader made that grading, only what is stored is given: no frame is read again.
    """

    def __init__(self, archive: Archive, info: RunInfo, episode: StoredEpisode) -> None:
        self._archive, self._info, self._episode = archive, info, episode
        self.is_current = episode.grader is None or is_current(episode.grader, info.exam)
        self.used: dict[tuple[str, str], UsedReading] = {}

    def trace(self, record: Record) -> Trace | None:
        """Return the record with its readings, or None if the episode has no score or its readings are unavailable."""
        grade = self._episode.grade
        if grade is None or record.ended is None or record.ended.outcome != "scored":
            return None
        if not self.is_current and lacks_references(played := before_replay(record)):
            trace = self._without_references(played)
        else:
            try:
                trace = trace_of(self, self._info, self._episode.key, record)
            except CallError:
                return None
        return trace if grade.outcome == "scored" else None

    def illustration(self, record: Record) -> Illustration | None:
        """Return the exam's picture of the episode. There is none if another version of the grader scored it."""
        exam = exam_named(self._info.exam)
        trace = self.trace(record) if exam.illustrates and self.is_current else None
        return exam.illustration(trace.record, trace.readings) if trace else None

    def verdicts(self, trace: Trace | None) -> dict[str, Timeline]:
        """Return each check's verdict at each step, from the grading where it has them.

        If a grading by another version has none, only the verdict at the step that settled each check is known.
        """
        grade = self._episode.grade
        if grade is None:
            return {}
        if grade.steps:
            return {
                result.check: {
                    each.step: each.verdicts[result.check] for each in grade.steps if result.check in each.verdicts
                }
                for result in grade.checks
            }
        if self.is_current:
            return timelines(trace) if trace else {}
        return {result.check: {} if result.step is None else {result.step: result.verdict} for result in grade.checks}

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Return a stored reading, by the version of the probes that the grading names.

        Raises `InvalidError` if it is missing and must not be made again.
        """
        if found := self._stored(evidence, reader, kind):
            return found
        if issubclass(kind, Findings):  # Making them would start an environment that a bundle names.
            raise InvalidError("its findings are not stored")
        if not self.is_current:
            raise InvalidError("a reading by the version of the grader that scored it is not stored")
        return None

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        """Return a reading that had to be made again, without storing it."""
        return reading

    def _stored(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        if named := _PROBES.search(self._episode.grader or ""):
            reader = _PROBES.sub(named[0], reader)
        if found := self._archive.reading(evidence, reader, kind):
            dumped = found.model_dump(mode="json", exclude_unset=not self.is_current)
            self.used[evidence, reader] = UsedReading(evidence=evidence, reader=reader, reading=dumped)
        return found

    def _without_references(self, record: Record) -> Trace:
        """Gather the readings of frames and the judges' answers that are stored for a record with no references."""
        record, context = with_checks_of_run(record, self._info), context_of(self, self._info, self._episode.key)
        keys = keys_without_references(record)
        found = {step: self._stored(key, ProbeReader.version, FrameReading) for step, key in keys.items()}
        frames = {step: reading for step, reading in found.items() if reading}
        readings = Readings(frames={} if self._info.judges_all else frames)
        if context.panel and record.case.spec.judged and record.case.spec.checks:
            with suppress(CallError):
                readings = with_answers(readings, record, questions(record, context.panel.rubric), context)
        return Trace(record, readings)
