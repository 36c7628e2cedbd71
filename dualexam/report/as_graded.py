"""An episode's readings as its grading used them. Nothing is called, and nothing is stored."""

import re
from typing import TypeVar

from pydantic import BaseModel

from ..core import CallError, Frozen, InvalidError, Record
from ..core.words import JsonObject
from ..exams.marking import trace_of
from ..grading.examiner import Findings
from ..grading.trace import Trace
from ..store import Archive, RunInfo, StoredEpisode

M = TypeVar("M", bound=BaseModel)


class UsedReading(Frozen):
    evidence: str
    """The hash of what was read."""
    reader: str
    reading: JsonObject


class AsGraded:
    def __init__(self, archive: Archive, info: RunInfo, episode: StoredEpisode) -> None:
        self._archive, self._info, self._episode = archive, info, episode
        self.used: dict[tuple[str, str], UsedReading] = {}

    def trace(self, record: Record) -> Trace | None:
        """None unless the episode has a score, and all its readings can be had."""
        grade = self._episode.grade
        if grade is None or record.ended is None or record.ended.outcome != "scored":
            return None
        try:
            trace = trace_of(self, self._info, self._episode.key, record)
        except CallError:
            return None
        return trace if grade.outcome == "scored" else None

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """By the version of the reader that the grading names, where it names one."""
        named = re.search(rf"\b{reader.partition('/')[0]}/\d+\b", self._episode.grader or "")
        reader = named[0] if named else reader
        if found := self._archive.reading(evidence, reader, kind):
            dumped = found.model_dump(mode="json")
            self.used[evidence, reader] = UsedReading(evidence=evidence, reader=reader, reading=dumped)
        elif issubclass(kind, Findings):  # To make them would start what a bundle names.
            raise InvalidError("its findings are not stored")
        return found

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        return reading
