"""Opens a store, and keeps its runs. A lock on each run lets only one process play it at a time."""

import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any, Self, cast

import sqlalchemy as sa
from sqlmodel import Session, col, func, select

from ..core import Case, Grade, InputError, Spec
from ..core.runs import EpisodeKey, Grading, Launch, RunInfo, Status, StoredRun, now, run_named
from .blobs import Blobs
from .database import Database, LockHeldError, damaged, insert, parse_url, write_errors
from .episodes import EpisodeStore, Queries
from .tables import CaseRow, EpisodeRow, GradingRow, LaunchRow, RunRow

BLOBS_VARIABLE = "DUALEXAM_BLOBS"
_FILE = "dualexam.db"
_CASES_AT_ONCE = 1000
"""How many cases are inserted in one statement, which limits the memory that a large dataset needs."""
_READER_WAIT_S = 0.5
"""How long to wait for a run's lock, which a reader may be testing."""
_LATEST_LAUNCH = sa.select(func.max(LaunchRow.id)).where(col(LaunchRow.run_id) == sa.bindparam("run"))
_UPDATE_LAUNCH = sa.update(LaunchRow).where(col(LaunchRow.id) == _LATEST_LAUNCH.scalar_subquery())


class NoRunsError(InputError):
    """The store does not exist yet."""


def blobs_of(results: Path | str) -> Blobs:
    """Return the blobs of a results folder, or those at the location in `DUALEXAM_BLOBS` if that is set."""
    return Blobs(os.environ.get(BLOBS_VARIABLE) or str(Path(results).expanduser().resolve() / "blobs"))


def paths_of(results: Path | str, url: str | None) -> tuple[Path, ...]:
    """Return the local files and folders that hold a store, whether or not they exist yet."""
    folder, address = Path(results).expanduser().resolve(), parse_url(url) if url else None
    file = Path(address.database or "") if address and address.get_backend_name() == "sqlite" else folder / _FILE
    files = (file.with_name(file.name + suffix) for suffix in ("", "-wal", "-shm"))
    return (folder, *files, *filter(None, [blobs_of(folder).folder]))


class Store(EpisodeStore):
    """A database of runs, with their blobs. Use it as a context manager."""

    def __init__(self, results: Path | str = "results", url: str | None = None, *, create: bool = True) -> None:
        """Open the store in the folder `results`, or the database at `url`.

        Without `create`, it raises `NoRunsError` if the SQLite file does not exist. Raises `InputError` if the store
        cannot be opened.
        """
        folder = Path(results).expanduser().resolve()
        address = parse_url(url) if url else sa.URL.create("sqlite", database=str(folder / _FILE))
        if address.get_backend_name() == "sqlite":
            file = Path(address.database or "")
            if not create and not file.is_file():
                raise NoRunsError(f"there are no runs in {file if url else folder}", code="no_runs")
            if not url and file.is_file() and file.stat().st_size == 0 and blobs_of(folder).sizes():
                raise damaged(f"{file} is empty, though the store has blobs")
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot keep results in {file.parent}: {error.strerror}", code="bad_store") from None
        self.paths = paths_of(folder, url)
        blobs, self.database = blobs_of(folder), Database(address)
        super().__init__(Queries(self.database), blobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.database.engine.dispose()

    @contextmanager
    def new_run(self, info: RunInfo, cases: Sequence[Case], launch: Launch) -> Iterator[str]:
        """Store a new run, and yield its id while holding its lock."""
        self.check_writable()
        run = uuid.uuid4().hex[:10]
        with self._locking(run):
            with self.blocking_new_launches(), self.database.writing() as connection:
                self._sign_blobs()
                row = {"id": run, "created": now(), "status": "running", "info": self._dump(info)}
                insert(connection, RunRow, row)
                rows = (self._case_row(run, *each) for each in enumerate(cases))
                while batch := list(islice(rows, _CASES_AT_ONCE)):
                    insert(connection, CaseRow, *batch)
                insert(connection, LaunchRow, {"run_id": run, "payload": self._dump(launch)})
            yield run

    def add_case(self, run: str, case: Case, position: int, info: RunInfo) -> None:
        """Add a case to a run whose lock is held. `info` describes the run with that case."""
        self.check_writable()
        with self.database.writing() as connection:
            insert(connection, CaseRow, self._case_row(run, position, case))
            connection.execute(sa.update(RunRow).where(col(RunRow.id) == run).values(info=self._dump(info)))

    def correct(
        self, run: str, info: RunInfo, cases: Iterable[Case], gradings: Iterable[tuple[EpisodeKey, str, Grade]]
    ) -> None:
        """Replace cases of a run whose lock is held, and add their new gradings. Either all is stored, or nothing."""
        with self.database.writing() as connection:
            for case in cases:
                own = sa.update(CaseRow).where(col(CaseRow.run_id) == run, col(CaseRow.case_id) == case.id)
                connection.execute(own.values(hash=case.hash, payload=self._dump(case)))
            for key, grader, grade in gradings:
                row = {"episode_id": key.id, "created": now(), "grader": grader, "payload": self._dump(grade)}
                insert(connection, GradingRow, row)
            connection.execute(sa.update(RunRow).where(col(RunRow.id) == run).values(info=self._dump(info)))

    def _case_row(self, run: str, position: int, case: Case) -> dict[str, Any]:
        return {"run_id": run, "case_id": case.id, "position": position, "hash": case.hash, "payload": self._dump(case)}

    def check_writable(self) -> None:
        """Raise `InputError` if the store can only be read."""
        if self.database.is_read_only:
            raise InputError(f"{self.database.name} is read-only. Copy the results to change them", code="bad_store")

    @contextmanager
    def lock_run(self, run: str, wait: float = _READER_WAIT_S) -> Iterator[None]:
        """Hold a run's lock, so that no other process can play it.

        Raises `InputError` if another process still has it after `wait` seconds.
        """
        with self._locking(run, wait):
            with self.blocking_new_launches():
                self.blobs.forget()
            yield

    @contextmanager
    def blocking_new_launches(self) -> Iterator[None]:
        """Keep any run from being started or resumed within this block. Runs that are already live continue."""
        with self.database.lock("starting", wait=float("inf")):
            yield

    def has_live_run(self) -> bool:
        """Return whether any process holds the lock of any run."""
        try:
            for run in self._all(select(RunRow.id)):
                with self.database.lock(run):
                    pass
        except LockHeldError:
            return True
        return False

    def neighbours(self) -> dict[str, str]:
        """Return the other stores that keep their blobs in the same place, each with the file that says so."""
        found = self.blobs.signatures()
        if self.blobs.folder and (usual := self.blobs.folder.with_name(_FILE)).is_file():
            found[str(usual)] = str(usual)
        return {name: file for name, file in found.items() if name != self.database.name}

    def _sign_blobs(self) -> None:
        """Record that this store uses its blobs, unless they are in the usual place beside the database."""
        self.blobs.forget()
        if not self.blobs.folder or self.blobs.folder.with_name(_FILE) != self.database.file:
            with write_errors():
                self.blobs.sign(self.database.name)

    @contextmanager
    def _locking(self, run: str, wait: float = _READER_WAIT_S) -> Iterator[None]:
        with ExitStack() as stack:
            try:
                stack.enter_context(self.database.lock(run, wait=wait))
            except LockHeldError:
                raise InputError(f"another process is driving run {run}", code="run_in_use") from None
            yield

    def relaunch(self, run: str, launch: Launch) -> None:
        """Add a launch to a run, and mark the run as running."""
        with self.database.writing() as connection:
            insert(connection, LaunchRow, {"run_id": run, "payload": self._dump(launch)})
        self.set_status(run, "running")

    def update_launch(self, run: str, launch: Launch) -> None:
        """Replace the run's latest launch."""
        with self.database.writing() as connection:
            connection.execute(_UPDATE_LAUNCH, {"run": run, "payload": self._dump(launch)})

    def set_status(self, run: str, status: Status, reason: str | None = None) -> None:
        """Set a run's status, with the reason if it has stopped."""
        with self.database.writing() as connection:
            connection.execute(sa.update(RunRow).where(col(RunRow.id) == run).values(status=status, reason=reason))

    def runs(self) -> list[StoredRun]:
        """Return all runs, oldest first."""
        return [self._stored(row) for row in self._all(select(RunRow).order_by(col(RunRow.created)))]

    def run_ids(self) -> list[str]:
        """Return the ids of all runs, oldest first, even of those that are damaged."""
        return self._all(select(RunRow.id).order_by(col(RunRow.created)))

    def run(self, name: str) -> StoredRun:
        """Return a run by its id, a unique prefix of it, or `latest`.

        Raises `InputError` unless exactly one matches.
        """
        run = run_named(name, self._all(select(RunRow.id).order_by(col(RunRow.created))))
        return self._stored(self._all(select(RunRow).where(RunRow.id == run))[0])

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """Return for each run some numbers that change whenever it gains an episode or a grading."""
        counts = select(EpisodeRow.run_id, func.count(), func.count(col(GradingRow.id))).outerjoin(GradingRow)
        return {run: tuple(numbers) for run, *numbers in self._all(counts.group_by(EpisodeRow.run_id))}

    def _stored(self, row: RunRow) -> StoredRun:
        """Convert a row to a run. One that is marked as running, but whose lock is free, is shown as stopped."""
        if row.status == "running":
            try:
                with self.database.lock(row.id):
                    row = self._all(select(RunRow).where(RunRow.id == row.id))[0]  # It may just have finished.
                if row.status == "running":
                    row.status, row.reason = "stopped", "its process ended without closing it"
            except LockHeldError:
                pass
        info = self._load(RunInfo, row.info).without_secrets()
        return StoredRun(id=row.id, created=row.created, status=cast(Status, row.status), reason=row.reason, info=info)

    def info_as_stored(self, run: str) -> RunInfo:
        """Return a run's description for resuming it.

        Unlike `run`, it does not hide the secrets that format 1 stored.
        """
        return self._load(RunInfo, self._all(select(RunRow.info).where(RunRow.id == run))[0])

    def launches(self, run: str) -> list[Launch]:
        """Return a run's launches, oldest first."""
        query = select(LaunchRow.payload).where(LaunchRow.run_id == run).order_by(col(LaunchRow.id))
        return [self._load(Launch, payload) for payload in self._all(query)]

    def cases(self, run: str) -> list[Case]:
        """Return the cases that a run planned, in order."""
        query = select(CaseRow.payload).where(CaseRow.run_id == run).order_by(col(CaseRow.position))
        specs: dict[str, Spec] = {}

        def sharing(case: Case) -> Case:
            """Let the cases of one spec share one copy of it, since the spec is most of a case's size."""
            first = specs.setdefault(case.spec.id, case.spec)
            return case.model_copy(update={"spec": first}) if first == case.spec else case

        return [sharing(self._load(Case, payload)) for payload in self._all(query)]

    def episode(self, name: str) -> EpisodeKey:
        """Return an episode's key by its id or a unique prefix of it.

        Raises `InputError` unless exactly one matches.
        """
        keys = self.queries.keys(name)
        if len(keys) != 1:
            problem = "several episodes' ids start with" if keys else "there is no episode"
            raise InputError(f"{problem} {name!r}", code="unknown_name")
        return keys[0]

    def attempts(self, run: str) -> list[EpisodeKey]:
        """Return every attempt of a run, even abandoned ones. First attempts come first."""
        return self.queries.attempts(run)

    def gradings(self, key: EpisodeKey) -> list[Grading]:
        """Return all gradings of an episode, oldest first."""
        rows = self._all(select(GradingRow).where(GradingRow.episode_id == key.id).order_by(col(GradingRow.id)))
        return [Grading(time=row.created, grader=row.grader, grade=self._load(Grade, row.payload)) for row in rows]

    def _all(self, query: Any) -> list[Any]:
        with Session(self.database.engine) as session:
            return list(session.exec(query))
