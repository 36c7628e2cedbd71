"""Connects to the database, migrates it, and holds the locks that outlive no process."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa
from sqlmodel import SQLModel

from ..core import InputError, StopRunError, secrets
from ..core.errors import describe, install_hint
from ..core.words import seed_from
from .tables import EpisodeRow, EventRow, GradingRow

HEAD = "0001"
"""The latest revision. Knowing it here saves importing Alembic for a store that is up to date."""
Rows = Mapping[type[EpisodeRow | EventRow | GradingRow], Sequence[dict[str, Any]]]


class LockHeldError(Exception):
    pass


class StoreError(StopRunError):
    """A write failed, as it does on a full disk. What was stored before it is whole."""

    PREFIX = "the store cannot be written"


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
        raise InputError("--store takes sqlite:///PATH or postgresql://USER@HOST/DATABASE", code="bad_store")
    secrets.remember(url.password or "")
    if url.get_backend_name() != "sqlite":
        return url.set(drivername="postgresql+psycopg")
    if url.database in (None, "", ":memory:"):
        raise InputError("a SQLite store needs a file: sqlite:///PATH", code="bad_store")
    return url.set(database=str(Path(url.database or "").expanduser().resolve()))


@dataclass
class _Addition:
    rows: Rows
    is_over: bool = False
    error: BaseException | None = None


class Database:
    def __init__(self, url: sa.URL) -> None:
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        host = f"{url.host or url.query.get('host', '')}:{url.port or 5432}"
        self.name = str(self.file or f"postgresql://{host}/{url.database or ''}")
        """The same for all its users."""
        self._one_writer = threading.Lock()  # SQLite's own waiting is by polling.
        self._waiting = deque[_Addition]()
        try:
            self.engine = sa.create_engine(url, pool_timeout=300, pool_pre_ping=self.file is None, hide_parameters=True)
        except ImportError:
            message = f"PostgreSQL needs psycopg. {install_hint('cluster')}"
            raise InputError(message, code="missing_dependency") from None
        if self.file:
            sa.event.listen(self.engine, "connect", _tune_sqlite)
        try:
            if self._revision() != HEAD:
                with self.lock("migration", wait=120):
                    self._migrate()
        except (sa.exc.DBAPIError, OSError) as error:
            reason = describe(getattr(error, "orig", error))
            raise InputError(f"cannot open the store {self.file or url}: {reason}", code="bad_store") from None

    def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with write_errors(), self._one_writer, self.engine.begin() as connection:
            yield connection

    def add(self, rows: Rows) -> None:
        """All or none, before it returns. The threads that come during one commit share the next."""
        self._waiting.append(own := _Addition(rows))
        with self._one_writer:
            if not own.is_over:
                self._commit([self._waiting.popleft() for _ in range(len(self._waiting))])
        if own.error:
            raise own.error

    def _commit(self, group: Sequence["_Addition"]) -> None:
        try:
            with write_errors(), self.engine.begin() as connection:
                for table in (EpisodeRow, EventRow, GradingRow):  # Each refers to those before it.
                    if rows := [row for each in group for row in each.rows.get(table, ())]:
                        insert(connection, table, *rows)
        except BaseException as error:
            for each in group:
                if len(group) > 1 and isinstance(error, Exception):  # One episode's fault is not the others'.
                    self._commit([each])
                else:
                    each.error = error
        for each in group:
            each.is_over = True

    def _revision(self) -> str | None:
        with self.engine.connect() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        if (revision := self._revision() or "") > HEAD:
            raise InputError(f"this store (format {revision}) was written by a later dualexam", code="bad_store")
        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        with self.engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver would commit each CREATE TABLE alone.
            config.attributes["connection"] = connection
            command.upgrade(config, HEAD)

    @contextmanager
    def lock(self, name: str, wait: float = 0.0) -> Iterator[None]:
        """Raises `LockHeldError` if another holder still has it after `wait` seconds. A killed process lets go."""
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


@contextmanager
def write_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sa.exc.OperationalError) as error:
        raise StoreError(f"{StoreError.PREFIX}: {describe(getattr(error, 'orig', error))}") from error


def insert(connection: sa.Connection, table: type[SQLModel], *rows: dict[str, Any]) -> None:
    connection.execute(_insertion(table), list(rows))


@cache
def _insertion(table: type[SQLModel]) -> sa.Insert:
    return sa.insert(table)


def _tune_sqlite(connection: Any, record: object) -> None:
    # With a write-ahead log, NORMAL loses no commit when the process is killed.
    for pragma in ("busy_timeout = 60000", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
