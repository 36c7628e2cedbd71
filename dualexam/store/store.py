"""Reads and appends runs, episodes, readings and gradings."""

import os
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar, cast

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter
from sqlmodel import Session, SQLModel, col, func, select

from ..core import Case, InputError, Record, StopRunError, Usage, secrets
from ..core.errors import describe, printable
from ..core.grade import Grade
from ..core.record import Event, Failed, Generated, Judged, Replied, Revised
from .archive import run_named
from .blobs import Blobs
from .database import Database, LockHeldError, parse_url
from .rows import EpisodeKey, Grading, Launch, RunInfo, Spent, Status, StoredEpisode, StoredRun
from .tables import CaseRow, EpisodeRow, EventRow, GradingRow, LaunchRow, ReadingRow, RunRow

M = TypeVar("M", bound=BaseModel)
BLOBS_VARIABLE = "DUALEXAM_BLOBS"


class StoreError(StopRunError):
    """A write failed, as it does on a full disk. What was stored before it is whole."""

    PREFIX = "the store cannot be written"


class NoRunsError(InputError):
    """The store does not exist yet."""


class Store:
    def __init__(self, results: Path | str = "results", url: str | None = None, *, create: bool = True) -> None:
        folder = Path(results).expanduser().resolve()
        address = parse_url(url) if url else sa.URL.create("sqlite", database=str(folder / "dualexam.db"))
        if address.get_backend_name() == "sqlite":
            file = Path(address.database or "")
            if not create and not file.is_file():
                raise NoRunsError(f"there are no runs in {file if url else folder}", code="no_runs")
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot keep results in {file.parent}: {error.strerror}", code="bad_store") from None
        self.blobs = Blobs(os.environ.get(BLOBS_VARIABLE) or str(folder / "blobs"))
        self._database = Database(address)
        self._one_writer = threading.Lock()  # SQLite's own waiting is by polling.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._database.engine.dispose()

    # Runs

    @contextmanager
    def new_run(self, info: RunInfo, cases: Sequence[Case], launch: Launch) -> Iterator[str]:
        """Stores a run, and drives it."""
        run = uuid.uuid4().hex[:10]
        with self.driving(run):
            with self._writing() as connection:
                _insert(
                    connection, RunRow, {"id": run, "created": now(), "status": "running", "info": self._dump(info)}
                )
                rows = [
                    {
                        "run_id": run,
                        "case_id": case.id,
                        "position": index,
                        "hash": case.hash,
                        "payload": self._dump(case),
                    }
                    for index, case in enumerate(cases)
                ]
                _insert(connection, CaseRow, *rows)
                _insert(connection, LaunchRow, {"run_id": run, "payload": self._dump(launch)})
            yield run

    @contextmanager
    def driving(self, run: str) -> Iterator[None]:
        """Keeps every other process from driving this run."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self._database.lock(run, wait=0.5))  # A reader may be testing the lock.
            except LockHeldError:
                raise InputError(f"another process is driving run {run}", code="run_in_use") from None
            yield

    def relaunch(self, run: str, launch: Launch) -> None:
        with self._writing() as connection:
            _insert(connection, LaunchRow, {"run_id": run, "payload": self._dump(launch)})
        self.set_status(run, "running")

    def set_status(self, run: str, status: Status, reason: str | None = None) -> None:
        with self._writing() as connection:
            connection.execute(sa.update(RunRow).where(col(RunRow.id) == run).values(status=status, reason=reason))

    def runs(self) -> list[StoredRun]:
        """Oldest first."""
        return [self._stored(row) for row in self._all(select(RunRow).order_by(col(RunRow.created)))]

    def run(self, name: str) -> StoredRun:
        """By its id, a unique prefix of it, or `latest`."""
        run = run_named(name, self._all(select(RunRow.id).order_by(col(RunRow.created))))
        return self._stored(self._all(select(RunRow).where(RunRow.id == run))[0])

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """By run: numbers that change whenever it gains an episode or a grading."""
        counts = select(EpisodeRow.run_id, func.count(), func.count(col(GradingRow.id))).outerjoin(GradingRow)
        return {run: tuple(numbers) for run, *numbers in self._all(counts.group_by(EpisodeRow.run_id))}

    def _stored(self, row: RunRow) -> StoredRun:
        if row.status == "running":
            try:
                with self._database.lock(row.id):
                    row = self._all(select(RunRow).where(RunRow.id == row.id))[0]  # It may just have finished.
                if row.status == "running":
                    row.status, row.reason = "stopped", "its process ended without closing it"
            except LockHeldError:
                pass
        info = self._load(RunInfo, row.info)
        return StoredRun(id=row.id, created=row.created, status=cast(Status, row.status), reason=row.reason, info=info)

    def launches(self, run: str) -> list[Launch]:
        query = select(LaunchRow.payload).where(LaunchRow.run_id == run).order_by(col(LaunchRow.id))
        return [self._load(Launch, payload) for payload in self._all(query)]

    def cases(self, run: str) -> list[Case]:
        query = select(CaseRow.payload).where(CaseRow.run_id == run).order_by(col(CaseRow.position))
        return [self._load(Case, payload) for payload in self._all(query)]

    # Episodes

    def journal(self, key: EpisodeKey) -> "_Journal":
        """Appends to the episode, which comes to exist with its first event."""
        stored = self._all(select(func.count()).select_from(EventRow).where(EventRow.episode_id == key.id))[0]
        return _Journal(self, key, stored)

    def record(self, key: EpisodeKey, case: Case) -> Record:
        inherited: list[Event] = []
        if key.parent is not None:
            parent = _key(self._all(select(EpisodeRow).where(EpisodeRow.id == key.parent))[0])
            inherited = self.record(parent, case).prefix(key.shared_steps)
        return Record(case, [*inherited, *self.events(key)])

    def events(self, key: EpisodeKey) -> list[Event]:
        """Its own, without those that it shares with a parent."""
        query = select(EventRow.payload).where(EventRow.episode_id == key.id).order_by(col(EventRow.position))
        return [_events().validate_json(payload, context=self.blobs) for payload in self._all(query)]

    def episodes(self, run: str, case: str | None = None) -> list[StoredEpisode]:
        """Each episode's latest attempt, with its latest grading."""
        chosen = [EpisodeRow.run_id == run, *([EpisodeRow.case_id == case] if case else [])]
        of_run = select(GradingRow.episode_id, GradingRow.grader, GradingRow.payload).join(EpisodeRow)
        graded = {row[0]: row for row in self._all(of_run.where(*chosen).order_by(col(GradingRow.id)))}
        attempts = self._attempts(*chosen)
        latest = {(row.case_id, row.variant, row.repeat): (row, graded.get(row.id)) for row in attempts}
        return [
            StoredEpisode(key=_key(row), grade=last and self._load(Grade, last.payload), grader=last and last.grader)
            for row, last in latest.values()
        ]

    def episode(self, name: str) -> EpisodeKey:
        """By its id, or a unique prefix of it."""
        rows = self._all(select(EpisodeRow).where(col(EpisodeRow.id).startswith(name, autoescape=True)).limit(2))
        if len(rows) != 1:
            problem = "several episodes' ids start with" if rows else "there is no episode"
            raise InputError(f"{problem} {name!r}", code="unknown_name")
        return _key(rows[0])

    def attempts(self, run: str) -> list[EpisodeKey]:
        """Every one, whatever became of it; first attempts first."""
        return [_key(row) for row in self._attempts(EpisodeRow.run_id == run)]

    def _attempts(self, *chosen: Any) -> list[Any]:
        columns = sa.select(*sa.inspect(EpisodeRow).columns)  # Bare rows load several times faster than models.
        return self._all(columns.where(*chosen).order_by(col(EpisodeRow.attempt)))

    def spent(self, run: str, episode: str | None = None) -> Spent:
        """Over every attempt, whatever became of it."""
        of_run = [EpisodeRow.run_id == run, *([EpisodeRow.id == episode] if episode else [])]
        counted, usd = col(EventRow.input_tokens), col(EventRow.usd)
        sums = sa.select(
            func.count(counted),
            func.count(sa.case((col(EventRow.kind) == "failed", 1))),
            func.coalesce(func.sum(counted), 0),
            func.coalesce(func.sum(EventRow.output_tokens), 0),
            func.coalesce(func.sum(usd), 0.0),
            func.count(usd),
        )
        query = sums.select_from(EventRow).join(EpisodeRow).where(*cast(Any, of_run))
        calls, failed, inputs, outputs, cost, priced = self._all(query)[0]
        names = self._all(select(EventRow.model).join(EpisodeRow).where(*of_run).distinct())
        return Spent(
            calls=calls,
            failed_calls=failed,
            input_tokens=inputs,
            output_tokens=outputs,
            usd=cost if priced == calls else None,
            priced_calls=priced,
            priced_usd=cost,
            served=tuple(sorted(filter(None, names))),
        )

    # Readings and gradings

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        found = self._all(
            select(ReadingRow.payload).where(ReadingRow.evidence == evidence, ReadingRow.reader == reader)
        )
        return self._load(kind, found[0]) if found else None

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        """Returns the reading that stands: another episode may have stored one for the same evidence first."""
        try:
            with self._writing() as connection:
                _insert(
                    connection, ReadingRow, {"evidence": evidence, "reader": reader, "payload": self._dump(reading)}
                )
        except sa.exc.IntegrityError:
            return self.reading(evidence, reader, type(reading)) or reading
        return reading

    def add_grading(self, key: EpisodeKey, grader: str, grade: Grade) -> None:
        with self._writing() as connection:
            row = {"episode_id": key.id, "created": now(), "grader": grader, "payload": self._dump(grade)}
            _insert(connection, GradingRow, row)

    def gradings(self, key: EpisodeKey) -> list[Grading]:
        """Oldest first."""
        rows = self._all(select(GradingRow).where(GradingRow.episode_id == key.id).order_by(col(GradingRow.id)))
        return [Grading(time=row.created, grader=row.grader, grade=self._load(Grade, row.payload)) for row in rows]

    def _dump(self, value: BaseModel) -> str:
        """Stores the value's blobs, and gives its JSON with no key in it."""
        blobs = _Collector()
        text = value.model_dump_json(context=blobs)
        with _write_errors():
            for sha256, read in blobs.items():
                self.blobs.put(sha256, read)
            for sha256, opener in blobs.streams.items():
                self.blobs.put_stream(sha256, opener)
        return secrets.scrub(text)

    def _load(self, kind: type[M], payload: str) -> M:
        return kind.model_validate_json(payload, context=self.blobs)

    def _all(self, query: Any) -> list[Any]:
        with Session(self._database.engine) as session:
            return list(session.exec(query))

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with _write_errors(), self._one_writer, self._database.engine.begin() as connection:
            yield connection


class _Journal:
    def __init__(self, store: Store, key: EpisodeKey, stored: int) -> None:
        self._store, self._key, self._stored = store, key, stored

    def append(self, *events: Event) -> None:
        key, episode = self._key, self._key.id
        rows = [
            dict(
                episode_id=episode,
                position=position,
                kind=event.kind,
                payload=self._store._dump(event),
                **use_of(event),
            )
            for position, event in enumerate(events, self._stored)
        ]
        with self._store._writing() as connection:
            if self._stored == 0:
                names = {"id": episode, "run_id": key.run, "case_id": key.case, "parent_id": key.parent}
                _insert(connection, EpisodeRow, names | key.model_dump(exclude={"run", "case", "parent"}))
            _insert(connection, EventRow, *rows)
        self._stored += len(events)


class _Collector(dict[str, Any]):
    """Notes blobs during a dump. They are written after it, since pydantic would wrap a disk's error in its own."""

    def __init__(self) -> None:
        self.streams: dict[str, Any] = {}

    def put(self, sha256: str, read: Any) -> None:
        self[sha256] = read

    def put_stream(self, sha256: str, opener: Any) -> None:
        self.streams[sha256] = opener


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@contextmanager
def _write_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sa.exc.OperationalError) as error:
        raise StoreError(f"{StoreError.PREFIX}: {describe(getattr(error, 'orig', error))}") from error


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def _insert(connection: sa.Connection, table: type[SQLModel], *rows: dict[str, Any]) -> None:
    connection.execute(sa.insert(table), list(rows))


def _key(row: EpisodeRow) -> EpisodeKey:
    rest = {name: getattr(row, name) for name in ("variant", "repeat", "attempt", "shared_steps")}
    return EpisodeKey(run=row.run_id, case=row.case_id, parent=row.parent_id, **rest)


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
