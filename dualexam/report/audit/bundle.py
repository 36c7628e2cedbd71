"""An audit bundle, opened for reading. It is data throughout: no environment or plugin that it names is loaded."""

import hashlib
import json
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ...core import Case, InputError, InvalidError, Record
from ...core.errors import describe
from ...core.record import Event
from ...store import EpisodeKey, Spent, StoredEpisode, StoredRun
from ...store.rows import Launch
from . import layout
from .files import Files

M = TypeVar("M", bound=BaseModel)
_MOST_EPISODES = 2_000_000


class _Format(BaseModel):
    format: int


class BundledBlobs:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.names = {name[6:70]: name for name in sorted(files.sizes) if name.startswith("blobs/")}

    def get(self, sha256: str) -> bytes:
        data = self._files.read(self.names.get(sha256, f"blobs/{sha256}"))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise InvalidError(f"{self.names[sha256]} is not the file that was recorded")
        return data

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        raise TypeError("a bundle is never written to")


class Bundle:
    """A file that is missing or damaged raises `InvalidError` when it is needed."""

    def __init__(self, files: Files) -> None:
        self.files, self.blobs = files, BundledBlobs(files)
        self._run_files: dict[str, layout.RunFile] = {}
        self._ledgers: dict[str, layout.Ledger] = {}
        self._readings: dict[tuple[str, str], str] = {}
        self._keys = cache(self._keys_by_id)
        self.trace = lru_cache(maxsize=32)(self._trace)

    @cached_property
    def index(self) -> layout.Index:
        try:
            is_later = _Format.model_validate_json(self.files.read(layout.INDEX)).format > layout.FORMAT
        except ValidationError:
            is_later = False
        if is_later:
            raise InputError("was written by a later dualexam", code="bad_bundle", file=self.files.path)
        return self.load(layout.Index, layout.INDEX)

    def run_file(self, run: str) -> layout.RunFile:
        if run not in self._run_files:
            self._run_files[run] = self.load(layout.RunFile, layout.run_path(run))
        return self._run_files[run]

    def entries(self, run: str) -> tuple[layout.Entry, ...]:
        if run not in self._ledgers:
            ledger = self.load(layout.Ledger, layout.ledger_path(run))
            if not 0 < len(ledger.cases) * self.run_file(run).run.info.repeats <= _MOST_EPISODES:
                raise InvalidError(f"run {run} does not have 1 to {_MOST_EPISODES:,} episodes")
            self._ledgers[run] = ledger
        return self._ledgers[run].cases

    def load(self, kind: type[M], name: str) -> M:
        try:
            return kind.model_validate_json(self.files.read(name), context=self.blobs)
        except ValidationError as error:
            raise InvalidError(f"{name} is damaged: {describe(error)}") from None

    def _keys_by_id(self, run: str) -> dict[str, EpisodeKey]:
        return {each.key.id: each.key for entry in self.entries(run) for each in entry.attempts}

    def _trace(self, key: EpisodeKey) -> layout.TraceFile:
        trace = self.load(layout.TraceFile, layout.trace_path(key))
        self._readings |= {(each.evidence, each.reader): json.dumps(each.reading) for each in trace.readings}
        return trace

    # As a store has them

    def runs(self) -> list[StoredRun]:
        return [self.run_file(run).run for run in self.index.runs]

    def launches(self, run: str) -> list[Launch]:
        return list(self.run_file(run).launches)

    def spent(self, run: str) -> Spent:
        return self.run_file(run).spent

    def cases(self, run: str) -> list[Case]:
        return [entry.case for entry in self.entries(run)]

    def episodes(self, run: str) -> list[StoredEpisode]:
        return [episode_of(attempt) for entry in self.entries(run) for attempt in layout.latest(entry.attempts)]

    def record(self, key: EpisodeKey, case: Case) -> Record:
        inherited: list[Event] = []
        if key.parent is not None:
            keys = self._keys(key.run)
            if key.parent not in keys:
                raise InvalidError(f"its parent, episode {key.parent}, is missing")
            inherited = self.record(keys[key.parent], case).prefix(key.shared_steps)
        return Record(case, [*inherited, *self.trace(key).events])

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Of a record that was loaded."""
        found = self._readings.get((evidence, reader))
        return None if found is None else kind.model_validate_json(found)

    def revisions(self) -> dict[str, tuple[int, ...]]:
        return {}


def episode_of(attempt: layout.Attempt) -> StoredEpisode:
    last = attempt.gradings[-1] if attempt.gradings else None
    return StoredEpisode(key=attempt.key, grade=last and last.grade, grader=last and last.grader)
