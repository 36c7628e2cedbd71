"""Stores and loads what belongs to episodes: events, readings and gradings, with their blobs."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar, cast

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter, ValidationError
from sqlmodel import col, func

from ..core import Blob, Case, Grade, Record, Usage, secrets
from ..core.errors import describe, printable
from ..core.record import Event, Failed, Generated, Judged, Noted, Observed, Replied, Revised
from ..core.runs import CallsOfKind, EpisodeKey, Spent, StoredEpisode, now
from .blobs import Blobs
from .database import Database, damaged, insert, write_errors
from .tables import EpisodeRow, EventRow, GradingRow, ReadingRow

M = TypeVar("M", bound=BaseModel)

MAX_HELD_BLOBS = 32
"""How many observed images and clips an episode keeps in memory. By default, a request to a model has no more."""

_SAME_NAMES = ("variant", "repeat", "attempt", "shared_steps")
"""The fields of an `EpisodeKey` whose columns have the same names."""
_EPISODES = sa.select(*sa.inspect(EpisodeRow).columns)  # Bare rows load several times faster than models.
_OF_EPISODE = col(EventRow.episode_id) == sa.bindparam("episode")
_COUNT = sa.select(func.count()).where(_OF_EPISODE)
_EVENTS = sa.select(col(EventRow.payload)).where(_OF_EPISODE).order_by(col(EventRow.position))
_READING = sa.select(col(ReadingRow.payload)).where(
    col(ReadingRow.evidence) == sa.bindparam("evidence"), col(ReadingRow.reader) == sa.bindparam("reader")
)


class Queries:
    """The SQL of episodes, readings and gradings. Payloads pass as text, so that a worker can call it remotely."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def keys(self, prefix: str) -> list[EpisodeKey]:
        """Return the keys of at most two episodes whose ids start with a prefix."""
        query = _EPISODES.where(col(EpisodeRow.id).startswith(prefix, autoescape=True)).limit(2)
        return [_key(row) for row in self._database.rows(query)]

    def key(self, episode: str) -> EpisodeKey:
        """Return the key of the episode that has this id."""
        return _key(self._database.rows(_EPISODES.where(col(EpisodeRow.id) == episode))[0])

    def attempts(self, run: str, case: str | None = None) -> list[EpisodeKey]:
        """Return every attempt of a run, or of one of its cases, in order of attempt."""
        query = _EPISODES.where(*_within(run, case)).order_by(col(EpisodeRow.attempt))
        return [_key(row) for row in self._database.rows(query)]

    def count(self, episode: str) -> int:
        """Return the number of events stored for an episode."""
        return cast(int, self._database.rows(_COUNT, episode=episode)[0][0])

    def events(self, episode: str) -> list[str]:
        """Return the payloads of an episode's events, in order."""
        return [payload for (payload,) in self._database.rows(_EVENTS, episode=episode)]

    def append(self, key: EpisodeKey, events: list[dict[str, Any]]) -> None:
        """Insert the rows of some events. With an episode's first event, insert the episode too."""
        self._database.add({EpisodeRow: [_row(key)] if events[0]["position"] == 0 else [], EventRow: events})

    def spent(self, run: str, episode: str | None) -> Spent:
        """Return the totals of the calls of a run, or of one of its episodes."""
        chosen = [*_within(run), *([col(EpisodeRow.id) == episode] if episode else [])]
        counted, usd = col(EventRow.input_tokens), col(EventRow.usd)
        sums = sa.select(
            func.count(counted),
            func.count(sa.case((col(EventRow.kind) == "failed", 1))),
            func.coalesce(func.sum(counted), 0),
            func.coalesce(func.sum(EventRow.output_tokens), 0),
            func.coalesce(func.sum(usd), 0.0),
            func.count(usd),
        )
        (totals,) = self._database.rows(sums.select_from(EventRow).join(EpisodeRow).where(*chosen))
        calls, failed, inputs, outputs, cost, priced = totals
        names = self._database.rows(sa.select(col(EventRow.model)).join(EpisodeRow).where(*chosen).distinct())
        return Spent(
            calls=calls,
            failed_calls=failed,
            input_tokens=inputs,
            output_tokens=outputs,
            usd=cost if priced == calls else None,
            priced_calls=priced,
            priced_usd=cost,
            served=tuple(sorted(name for (name,) in names if name)),
        )

    def calls_by_kind(self, run: str) -> dict[str, CallsOfKind]:
        """Return what a run's calls used, by the kind of event that records them."""
        inputs, outputs, usd = col(EventRow.input_tokens), col(EventRow.output_tokens), col(EventRow.usd)
        unpriced = (sa.case((usd.is_(None), amount), else_=0) for amount in (1, inputs, outputs))
        sums = sa.select(col(EventRow.kind), func.max(usd), func.max(inputs + outputs), *map(func.sum, unpriced))
        query = sums.join(EpisodeRow).where(*_within(run), inputs.is_not(None)).group_by(col(EventRow.kind))
        return {
            kind: CallsOfKind(most_usd or 0.0, *map(int, counts))
            for kind, most_usd, *counts in self._database.rows(query)
        }

    def reading(self, evidence: str, reader: str) -> str | None:
        """Return the payload of a reading, or None if there is none."""
        found = self._database.rows(_READING, evidence=evidence, reader=reader)
        return found[0][0] if found else None

    def readings_by(self, readers: Sequence[str]) -> list[tuple[str, str, str]]:
        """Return the evidence's hash, the reader and the payload of every reading that these readers made."""
        columns = col(ReadingRow.evidence), col(ReadingRow.reader), col(ReadingRow.payload)
        rows = self._database.rows(sa.select(*columns).where(col(ReadingRow.reader).in_(readers)).order_by(*columns))
        return [(evidence, reader, payload) for evidence, reader, payload in rows]

    def add_reading(self, evidence: str, reader: str, payload: str) -> bool:
        """Insert a reading. Return False if there is one already."""
        try:
            with self._database.writing() as connection:
                insert(connection, ReadingRow, {"evidence": evidence, "reader": reader, "payload": payload})
        except sa.exc.IntegrityError:
            return False
        return True

    def last_gradings(self, run: str, case: str | None) -> dict[str, tuple[str, str]]:
        """Return the grader version and the payload of each episode's latest grading, by episode id."""
        query = sa.select(col(GradingRow.episode_id), col(GradingRow.grader), col(GradingRow.payload)).join(EpisodeRow)
        rows = self._database.rows(query.where(*_within(run, case)).order_by(col(GradingRow.id)))
        return {episode: (grader, payload) for episode, grader, payload in rows}

    def add_grading(self, episode: str, grader: str, payload: str) -> None:
        """Insert a grading, with the current time."""
        row = {"episode_id": episode, "created": now(), "grader": grader, "payload": payload}
        self._database.add({GradingRow: [row]})


class EpisodeStore:
    """The part of a store that an episode needs. A worker has one whose queries run in the coordinator."""

    def __init__(self, queries: Queries, blobs: Blobs) -> None:
        self.queries, self.blobs = queries, blobs

    def journal(self, key: EpisodeKey, *, is_new: bool = False) -> "_Journal":
        """Return a journal that appends to an episode. The episode is created with its first event.

        `is_new` says that it has no events yet, which saves a query.
        """
        return _Journal(self, key, 0 if is_new else self.queries.count(key.id))

    def record(self, key: EpisodeKey, case: Case) -> Record:
        """Return an episode's record, including the events that it shares with a parent."""
        inherited: list[Event] = []
        if key.parent is not None:
            inherited = self.record(self.queries.key(key.parent), case).prefix(key.shared_steps)
        return Record(case, [*inherited, *self.events(key)])

    def events(self, key: EpisodeKey) -> list[Event]:
        """Return an episode's own events, without those that it shares with a parent."""
        with _damage_errors():
            return [_events().validate_json(payload, context=self.blobs) for payload in self.queries.events(key.id)]

    def episodes(self, run: str, case: str | None = None) -> list[StoredEpisode]:
        """Return the latest attempt at each episode of a run, or of one of its cases, with its latest grading."""
        return list(self.each_episode(run, case))

    def each_episode(self, run: str, case: str | None = None) -> Iterator[StoredEpisode]:
        """Yield the same episodes one by one, and keep none of them in memory."""
        graded = self.queries.last_gradings(run, case)
        latest = deque({(key.case, key.variant, key.repeat): key for key in self.queries.attempts(run, case)}.values())
        while latest:
            grader, payload = graded.pop((key := latest.popleft()).id, (None, None))
            yield StoredEpisode(key=key, grade=None if payload is None else self._load(Grade, payload), grader=grader)

    def spent(self, run: str, episode: str | None = None) -> Spent:
        """Return the totals of a run's calls over all attempts, even abandoned ones, or those of one episode."""
        return self.queries.spent(run, episode)

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Return the reading that is stored under an evidence hash and a reader version, or None."""
        found = self.queries.reading(evidence, reader)
        return None if found is None else self._load(kind, found)

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        """Store a reading and return it. If another episode stored one for the same evidence first, return that one."""
        if self.queries.add_reading(evidence, reader, self._dump(reading)):
            return reading
        return self.reading(evidence, reader, type(reading)) or reading

    def add_grading(self, key: EpisodeKey, grader: str, grade: Grade) -> None:
        """Store a new grading of an episode. Earlier ones are kept."""
        self.queries.add_grading(key.id, grader, self._dump(grade))

    def _dump(self, value: BaseModel) -> str:
        """Store the value's blobs, and return its JSON with API keys hidden."""
        return secrets.scrub(self.keep_blobs(value))

    def keep_blobs(self, value: BaseModel) -> str:
        """Store the value's blobs, which repairs any that were damaged, and return its JSON."""
        blobs = _Collector(self.blobs)
        text = value.model_dump_json(context=blobs)
        for write in blobs.values():
            with write_errors():
                write()
        return text

    def _load(self, kind: type[M], payload: str) -> M:
        with _damage_errors():
            return kind.model_validate_json(payload, context=self.blobs)


def usage_columns(event: Event) -> dict[str, Any]:
    """Return the usage of the call behind an event, by column of `EventRow`."""
    usage: Usage | None = None
    model = None
    if isinstance(event, Replied | Judged | Revised | Noted | Generated):
        answer = event.generation if isinstance(event, Generated) else event.reply
        usage, model = answer.usage, answer.model and printable(secrets.scrub(answer.model))
    elif isinstance(event, Failed):
        usage = event.usage
    inputs, outputs, usd = (usage.input_tokens, usage.output_tokens, usage.usd) if usage else (None, None, None)
    return {"input_tokens": inputs, "output_tokens": outputs, "usd": usd, "model": model}


def _within(run: str, case: str | None = None) -> list[sa.ColumnElement[bool]]:
    return [col(EpisodeRow.run_id) == run, *([col(EpisodeRow.case_id) == case] if case else [])]


def _row(key: EpisodeKey) -> dict[str, Any]:
    names = {"id": key.id, "run_id": key.run, "case_id": key.case, "parent_id": key.parent}
    return names | {name: getattr(key, name) for name in _SAME_NAMES}


def _key(row: Any) -> EpisodeKey:
    rest = {name: getattr(row, name) for name in _SAME_NAMES}
    return EpisodeKey(run=row.run_id, case=row.case_id, parent=row.parent_id, **rest)


class _Journal:
    """The `Journal` of one stored episode. It frees the bytes of older observations, to limit memory."""

    def __init__(self, evidence: EpisodeStore, key: EpisodeKey, stored: int) -> None:
        self._store, self._key, self._episode, self._stored = evidence, key, key.id, stored
        self._held = deque[Blob]()

    def append(self, *events: Event) -> None:
        dump = self._store._dump
        rows = [
            dict(
                episode_id=self._episode,
                position=position,
                kind=event.kind,
                payload=dump(event),
                **usage_columns(event),
            )
            for position, event in enumerate(events, self._stored)
        ]
        self._store.queries.append(self._key, rows)
        self._stored += len(events)
        shown = (part for event in events if isinstance(event, Observed) for part in event.observation)
        self._held += (part for part in shown if isinstance(part, Blob))
        while len(self._held) > MAX_HELD_BLOBS:
            self._held.popleft().leave_to(self._store.blobs)


class _Collector(dict[str, Callable[[], None]]):
    """A `BlobStore` that only notes, by hash, how to write each blob to another store.

    They are written after the dump, since pydantic would wrap a disk's error.
    """

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def put(self, sha256: str, read: Any) -> None:
        self[sha256] = partial(self._blobs.put, sha256, read)

    def put_stream(self, sha256: str, opener: Any) -> None:
        self[sha256] = partial(self._blobs.put_stream, sha256, opener)


@contextmanager
def _damage_errors() -> Iterator[None]:
    """Report a row that fails validation in this block as a damaged store."""
    try:
        yield
    except ValidationError as error:
        raise damaged(f"a row cannot be read ({describe(error)})") from None


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
