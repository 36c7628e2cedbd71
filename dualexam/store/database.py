"""Connects to the database, migrates it, and provides locks that are released when their process ends."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import filelock
import sqlalchemy as sa
from sqlmodel import SQLModel

from ..core import InputError, StopRunError, secrets
from ..core.base import seed_from
from ..core.errors import describe, install_hint
from .tables import EpisodeRow, EventRow, GradingRow

HEAD = "0001"
"""The latest revision of the tables."""
_ROWS_AT_ONCE = 1000
_LINGER_S, _MAX_LINGER_S = 0.0005, 0.025
"""How long a commit waits for others to join it, for each thread that shared the last one, and at most."""

RowValues = Mapping[type[EpisodeRow | EventRow | GradingRow], Sequence[dict[str, Any]]]
"""The rows to insert, by table."""


class LockHeldError(Exception):
    """Another process or thread holds the lock."""


class StoreError(StopRunError):
    """A write failed, as it does on a full disk. What was stored before it is intact."""

    stop_code = "store_failed"


@dataclass
class _PendingWrite:
    """The rows that one thread is waiting to have committed."""

    rows: RowValues
    is_done: bool = False
    error: BaseException | None = None
    wake: SimpleQueue[None] = field(default_factory=SimpleQueue)
    """A queue that wakes the thread when its rows are done, or when it must lead the next commit."""


class Database:
    """An open database whose tables are up to date. Many threads may use it at once."""

    def __init__(self, url: sa.URL) -> None:
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        host = f"{url.host or url.query.get('host', '')}:{url.port or 5432}"
        self.name = str(self.file or f"postgresql://{host}/{url.database or ''}")
        """A name that is the same for all its users, and holds no password."""
        self._write_lock = threading.Lock()  # SQLite's own waiting is by polling.
        self._waiting: list[_PendingWrite] = []
        self._queue_lock, self._last_group = threading.Lock(), 0
        self.is_read_only = self.file is not None and self.file.is_file() and not _is_writable(self.file)
        if self.file and self.is_read_only:
            url = _for_reading(self.file)
        try:
            self.engine = sa.create_engine(url, pool_timeout=300, pool_pre_ping=self.file is None, hide_parameters=True)
        except ImportError:
            message = f"PostgreSQL needs psycopg. {install_hint('cluster')}"
            raise InputError(message, code="missing_dependency") from None
        if self.file:
            sa.event.listen(self.engine, "connect", _tune_sqlite)
            sa.event.listen(self.engine, "handle_error", self._explain_damage)
        try:
            if self._revision() != HEAD:
                with self.lock("migration", wait=120):
                    self._migrate()
        except (sa.exc.DBAPIError, OSError) as error:
            reason = describe(getattr(error, "orig", error))
            raise InputError(f"cannot open the store {self.name}: {reason}", code="bad_store") from None

    def _explain_damage(self, context: sa.engine.ExceptionContext) -> None:
        error = context.original_exception
        is_garbled = str(error).startswith("Could not decode to UTF-8")
        if is_garbled or getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged(f"{self.file}: {'its text is garbled' if is_garbled else error}")

    def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        """Run a query and return all its rows."""
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Yield a connection in a transaction, for one writer at a time. Raises `StoreError` if the write fails."""
        with write_errors(), self._write_lock, self.engine.begin() as connection:
            yield connection

    def add(self, rows: RowValues) -> None:
        """Insert rows before returning, either all or none.

        The threads that arrive during one commit share the next.
        """
        own = _PendingWrite(rows)
        with self._queue_lock:
            self._waiting.append(own)
            leads = len(self._waiting) == 1
        if not leads:
            own.wake.get()
        if not own.is_done:
            self._lead()
        if own.error:
            raise own.error

    def _lead(self) -> None:
        """Commit the rows of all waiting threads, and then wake them and the next leader."""
        if self._last_group > 2:
            time.sleep(min(self._last_group * _LINGER_S, _MAX_LINGER_S))
        with self._write_lock:
            self._commit(group := self._waiting.copy())
        with self._queue_lock:
            self._last_group = len(group)
            del self._waiting[: len(group)]
            for each in (*group[1:], *self._waiting[:1]):
                each.wake.put(None)

    def _commit(self, group: Sequence["_PendingWrite"]) -> None:
        """Commit a group of writes in one transaction. If that fails, commit each alone."""
        try:
            with write_errors(), self.engine.begin() as connection:
                for table in (EpisodeRow, EventRow, GradingRow):  # Each refers to those before it.
                    if rows := [row for each in group for row in each.rows.get(table, ())]:
                        insert(connection, table, *rows)
        except BaseException as error:
            for each in group:
                if len(group) > 1 and isinstance(error, Exception):  # One episode must not fail the others.
                    self._commit([each])
                else:
                    each.error = error
        for each in group:
            each.is_done = True

    def _revision(self) -> str | None:
        with self.engine.connect() as connection:
            return revision_of(connection)

    def _migrate(self) -> None:
        if (revision := self._revision() or "") > HEAD:
            raise InputError(f"this store (format {revision}) was written by a later dualexam", code="bad_store")
        with self.engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # sqlite3 would commit each CREATE TABLE alone.
            _upgrade_tables(connection)

    @contextmanager
    def lock(self, name: str, wait: float = 0.0) -> Iterator[None]:
        """Hold a named lock across processes. It is released if its process is killed.

        Raises `LockHeldError` if another holder still has it after `wait` seconds.
        """
        if self.file and self.is_read_only:
            if _is_locked(self.file.with_name(f"{self.file.name}-locks") / name):
                raise LockHeldError(name)
            yield
            return
        if self.file:
            lock = filelock.FileLock(self.file.with_name(f"{self.file.name}-locks") / name, thread_local=False)
            try:
                lock.acquire(timeout=wait)
            except filelock.Timeout:
                raise LockHeldError(name) from None
            try:
                yield
            finally:
                lock.release()
            return
        deadline, key = time.monotonic() + wait, seed_from("dualexam", name)
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(key))):
                if time.monotonic() >= deadline:
                    raise LockHeldError(name)
                time.sleep(0.05)
            try:
                yield
            finally:
                connection.invalidate()  # Closing the connection frees the lock, even if the server has gone.


def parse_url(text: str) -> sa.URL:
    """Parse the URL of a SQLite or PostgreSQL database, and remember its password as a secret.

    Raises `InputError` for any other URL.
    """
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
        raise InputError("--store takes sqlite:///PATH or postgresql://USER@HOST/DATABASE", code="bad_store")
    for password in (url.password, url.query.get("password")):
        secrets.remember(str(password or ""))
    if url.get_backend_name() != "sqlite":
        return url.set(drivername="postgresql+psycopg")
    if url.database in (None, "", ":memory:"):
        raise InputError("a SQLite store needs a file: sqlite:///PATH", code="bad_store")
    return url.set(database=str(Path(url.database or "").expanduser().resolve()))


def revision_of(connection: sa.Connection) -> str | None:
    """Return the revision of a store's tables, or None if the database has none yet."""
    from alembic.runtime.migration import MigrationContext

    return MigrationContext.configure(connection).get_current_revision()


def damaged(what: str) -> InputError:
    """Return the error for a database that can no longer be read."""
    fix = "Restore a backup, or copy what is left with: sqlite3 dualexam.db .recover | sqlite3 recovered.db"
    return InputError(f"the store is damaged: {what}. {fix}", code="bad_store")


@contextmanager
def write_errors() -> Iterator[None]:
    """Turn the errors of a disk or a database in this block into `StoreError`."""
    try:
        yield
    except (OSError, sa.exc.OperationalError) as error:
        raise StoreError(f"the store cannot be written: {describe(getattr(error, 'orig', error))}") from error


def insert(connection: sa.Connection, table: type[SQLModel], *rows: dict[str, Any]) -> None:
    """Insert rows that have the same columns into a table.

    Many rows share a statement, since the driver lets other threads run after each one. The statement is written here,
    because SQLAlchemy takes longer to build it than the database takes to run it.
    """
    columns, mark = tuple(rows[0]), "?" if connection.dialect.name == "sqlite" else "%s"
    names, marks = ", ".join(f'"{name}"' for name in columns), f"({', '.join([mark] * len(columns))})"
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        statement = f'INSERT INTO "{table.__tablename__}" ({names}) VALUES {", ".join([marks] * len(batch))}'
        connection.exec_driver_sql(statement, tuple([row[name] for row in batch for name in columns]))


def _upgrade_tables(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, HEAD)


def _is_writable(file: Path) -> bool:
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def _for_reading(file: Path) -> sa.URL:
    """Return the URL that opens a SQLite file without writing.

    SQLite creates a write-ahead log even to read, unless it is told that the file cannot change. If there is a log
    already, it is used.
    """
    has_log = file.with_name(f"{file.name}-wal").is_file() and file.with_name(f"{file.name}-wal").stat().st_size > 0
    query = {"uri": "true", "mode": "ro"} | ({} if has_log else {"immutable": "1"})
    return sa.URL.create("sqlite", database=file.as_uri(), query=query)


def _is_locked(path: Path) -> bool:
    """Test a lock without writing, as a reader of another user's live run must."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _tune_sqlite(connection: Any, record: object) -> None:
    # With a write-ahead log, NORMAL loses no commit when the process is killed.
    for pragma in ("busy_timeout = 60000", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
