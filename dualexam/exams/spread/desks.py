"""What a worker may ask of its driver."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...core import InputError, Usage
from ...core.grade import Grade
from ...core.secrets import unfilled
from ...models.gate import Gate, Ticket
from ...store import Blobs, EpisodeKey, Evidence, RunInfo

Say = Callable[[int, str], None]
"""Logs a message at a level."""


class Task(NamedTuple):
    key: EpisodeKey
    info: RunInfo
    lacking: str | None
    """Why no worker can take its case."""


@dataclass
class RunDesk:
    """For a process that loads the run's models."""

    plan: bytes
    """Pickled, since opening it runs a user's files, and can fail."""
    versions: dict[str, str]
    blobs: Blobs
    say: Say
    info: RunInfo | None = None
    """As the first process to load the models gave it."""

    def brief(self) -> tuple[bytes, dict[str, str], str, bool]:
        return self.plan, self.versions, self.blobs.location, self.info is None

    def has_blob(self, sha256: str) -> bool:
        self.blobs.forget()
        return self.blobs.claim(sha256)

    def loaded(self, info: RunInfo) -> None:
        first = self.info = self.info or info
        for name in ("identity", "model", "agent", "judge", "other_judges", "group", "options"):
            if (here := getattr(info, name)) != (there := getattr(first, name)) and not any(unfilled(there)):
                raise InputError(f"its {name} is {here}, and the other workers' is {there}", code="bad_worker")


@dataclass
class TaskDesk:
    """For one worker's try at one episode."""

    say: Say
    task: Task | None = None
    """None if it is only to load the models."""
    store: Evidence | None = None
    gates: Sequence[Gate] = ()
    result: Grade | Exception | None = None
    is_finished: bool = False
    _calls: list[ExitStack] = field(default_factory=list)
    """Those in flight."""

    def brief(self) -> Task | None:
        return self.task

    def query(self, method: str, *arguments: object) -> Any:
        assert self.store is not None
        return getattr(self.store.queries, method)(*arguments)

    def gate(self, seat: int, method: str, *arguments: object) -> Any:
        return getattr(self.gates[seat], method)(*arguments)

    def enter(self, seat: int, guess: Usage, job: str | None) -> Ticket:
        held = ExitStack()
        ticket = held.enter_context(self.gates[seat].admitted(guess, job))
        self._calls.append(held)
        return ticket

    def leave(self) -> None:
        self._calls.pop().close()

    def finish(self, result: Grade | Exception | None) -> None:
        self.result, self.is_finished = result, True

    def close(self) -> None:
        """A call that was in flight when its worker was lost is never settled, so it is charged as an estimate."""
        while self._calls:
            self.leave()
