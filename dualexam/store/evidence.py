"""What an episode reads and appends: events, readings and gradings, with their blobs."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..core import Blob, Case, Record, Usage, secrets
from ..core.errors import describe, printable
from ..core.grade import Grade
from ..core.record import Event, Failed, Generated, Judged, Observed, Replied, Revised
from .blobs import Blobs
from .database import damaged, write_errors
from .queries import Queries
from .rows import EpisodeKey, Spent, StoredEpisode

M = TypeVar("M", bound=BaseModel)
HELD = 32
"""An episode keeps the bytes of this many observed images and clips in memory: by default, a request has no more."""


class Evidence:
    def __init__(self, queries: Queries, blobs: Blobs) -> None:
        self.queries, self.blobs = queries, blobs

    def journal(self, key: EpisodeKey, *, is_new: bool = False) -> "_Journal":
        """Appends to the episode, which comes to exist with its first event."""
        return _Journal(self, key, 0 if is_new else self.queries.count(key.id))

    def record(self, key: EpisodeKey, case: Case) -> Record:
        inherited: list[Event] = []
        if key.parent is not None:
            inherited = self.record(self.queries.key(key.parent), case).prefix(key.shared_steps)
        return Record(case, [*inherited, *self.events(key)])

    def events(self, key: EpisodeKey) -> list[Event]:
        """Its own, without those that it shares with a parent."""
        with _damage_errors():
            return [_events().validate_json(payload, context=self.blobs) for payload in self.queries.events(key.id)]

    def episodes(self, run: str, case: str | None = None) -> list[StoredEpisode]:
        """Each episode's latest attempt, with its latest grading."""
        graded = self.queries.last_gradings(run, case)
        latest = {(key.case, key.variant, key.repeat): key for key in self.queries.attempts(run, case)}
        return [
            StoredEpisode(key=key, grade=self._load(Grade, last[1]), grader=last[0])
            if (last := graded.get(key.id))
            else StoredEpisode(key=key, grade=None, grader=None)
            for key in latest.values()
        ]

    def spent(self, run: str, episode: str | None = None) -> Spent:
        """Over every attempt, whatever became of it."""
        return self.queries.spent(run, episode)

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        found = self.queries.reading(evidence, reader)
        return None if found is None else self._load(kind, found)

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        """Returns the reading that stands: another episode may have stored one for the same evidence first."""
        if self.queries.add_reading(evidence, reader, self._dump(reading)):
            return reading
        return self.reading(evidence, reader, type(reading)) or reading

    def add_grading(self, key: EpisodeKey, grader: str, grade: Grade) -> None:
        self.queries.add_grading(key.id, grader, self._dump(grade))

    def _dump(self, value: BaseModel) -> str:
        """Stores the value's blobs, and gives its JSON with no key in it."""
        return secrets.scrub(self.keep_blobs(value))

    def keep_blobs(self, value: BaseModel) -> str:
        """Store the value's blobs, which mends any that were damaged, and return its JSON."""
        blobs = _Collector()
        text = value.model_dump_json(context=blobs)
        with write_errors():
            for sha256, read in blobs.items():
                self.blobs.put(sha256, read)
            for sha256, opener in blobs.streams.items():
                self.blobs.put_stream(sha256, opener)
        return text

    def _load(self, kind: type[M], payload: str) -> M:
        with _damage_errors():
            return kind.model_validate_json(payload, context=self.blobs)


class _Journal:
    def __init__(self, evidence: Evidence, key: EpisodeKey, stored: int) -> None:
        self._evidence, self._key, self._episode, self._stored = evidence, key, key.id, stored
        self._held = deque[Blob]()

    def append(self, *events: Event) -> None:
        dump = self._evidence._dump
        rows = [
            dict(episode_id=self._episode, position=position, kind=event.kind, payload=dump(event), **use_of(event))
            for position, event in enumerate(events, self._stored)
        ]
        self._evidence.queries.append(self._key, rows)
        self._stored += len(events)
        shown = (part for event in events if isinstance(event, Observed) for part in event.observation)
        self._held += (part for part in shown if isinstance(part, Blob))
        while len(self._held) > HELD:
            self._held.popleft().leave_to(self._evidence.blobs)


class _Collector(dict[str, Any]):
    """Notes blobs during a dump. They are written after it, since pydantic would wrap a disk's error in its own."""

    def __init__(self) -> None:
        self.streams: dict[str, Any] = {}

    def put(self, sha256: str, read: Any) -> None:
        self[sha256] = read

    def put_stream(self, sha256: str, opener: Any) -> None:
        self.streams[sha256] = opener


@contextmanager
def _damage_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise damaged(f"a row cannot be read ({describe(error)})") from None


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def use_of(event: Event) -> dict[str, Any]:
    """What the call behind an event used, by column."""
    usage: Usage | None = None
    model = None
    if isinstance(event, Replied | Judged | Revised | Generated):
        answer = event.generation if isinstance(event, Generated) else event.reply
        usage, model = answer.usage, answer.model and printable(secrets.scrub(answer.model))
    elif isinstance(event, Failed):
        usage = event.usage
    return {name: getattr(usage, name, None) for name in ("input_tokens", "output_tokens", "usd")} | {"model": model}
