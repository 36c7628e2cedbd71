"""What reports and the viewer read runs from: a store, or an audit bundle."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ..core import Case, InputError, Record
from ..core.errors import unknown
from ..core.parts import BlobStore
from .rows import EpisodeKey, Launch, Spent, StoredEpisode, StoredRun

M = TypeVar("M", bound=BaseModel)


class Archive(Protocol):
    @property
    def blobs(self) -> BlobStore: ...

    def runs(self) -> list[StoredRun]: ...

    def launches(self, run: str) -> list[Launch]: ...

    def cases(self, run: str) -> list[Case]: ...

    def episodes(self, run: str) -> list[StoredEpisode]: ...

    def spent(self, run: str) -> Spent: ...

    def record(self, key: EpisodeKey, case: Case) -> Record: ...

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None: ...

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """By run: numbers that change whenever it gains an episode or a grading."""


def run_named(name: str, ids: Sequence[str]) -> str:
    """By its id, a unique prefix of it, or `latest`. The oldest of `ids` comes first."""
    matches = ids[-1:] if name == "latest" else [run for run in ids if name and run.startswith(name)]
    if len(matches) > 1:
        raise InputError(f"{name!r} could be any of these runs: {', '.join(matches)}", code="unknown_run")
    if not matches:
        raise InputError(unknown("run", name, [*ids, "latest"] if ids else []), code="unknown_run")
    return matches[0]
