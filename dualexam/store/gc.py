"""Deletes runs, and the blobs that no row refers to."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import sqlalchemy as sa
from sqlmodel import col

from ..core import InputError
from .store import Store
from .tables import CaseRow, EpisodeRow, EventRow, GradingRow, LaunchRow, ReadingRow, RunRow

RECENT_S = 3600.0
"""The seconds for which a blob that a live run has stored may still be waiting for its row."""
_HASH = re.compile(r'"([0-9a-f]{64})"')


class Collected(NamedTuple):
    """How many blobs and bytes were removed."""

    blobs: int
    bytes: int
    spared: int
    """The number of unused blobs that were kept, because a live run may be about to refer to them."""


def delete_runs(store: Store, runs: Sequence[str]) -> None:
    """Delete runs with their judges' answers, either all or none.

    Other readings stay, since any run with the same evidence uses them. Raises `InputError` if a run is in use.
    """
    store.check_writable()
    episodes = sa.select(col(EpisodeRow.id)).where(col(EpisodeRow.run_id).in_(runs))
    with ExitStack() as stack:
        for run in runs:
            stack.enter_context(store.lock_run(run))
        connection = stack.enter_context(store.database.writing())
        own = set(connection.scalars(episodes))
        readers = connection.scalars(sa.select(col(ReadingRow.reader)).distinct()).all()
        if judges := [{"judge": reader} for reader in readers if own.intersection(reader.split("/"))]:
            connection.execute(sa.delete(ReadingRow).where(col(ReadingRow.reader) == sa.bindparam("judge")), judges)
        for of_episode in (GradingRow, EventRow):
            connection.execute(sa.delete(of_episode).where(col(of_episode.episode_id).in_(episodes)))
        for of_run in (EpisodeRow, CaseRow, LaunchRow):
            connection.execute(sa.delete(of_run).where(col(of_run.run_id).in_(runs)))
        connection.execute(sa.delete(RunRow).where(col(RunRow.id).in_(runs)))


def check_alone(store: Store) -> None:
    """Raise `InputError` if another store keeps its blobs in the same place."""
    for name, marker in store.neighbours().items():
        # A store that uses these blobs leaves a marker file. One that is only a database beside ours has none.
        message = f"these blobs also serve the store {name}, whose runs would lose theirs"
        fix = "" if marker == name else f". If that is this store by another name, or is gone, delete {marker}"
        raise InputError(message + fix, code="shared_blobs")


def collect(store: Store) -> Collected:
    """Remove the blobs that no row refers to. Raises `InputError` if another store shares them."""
    with store.blocking_new_launches():
        check_alone(store)
        is_live, used = store.has_live_run(), _referenced_hashes(store)
        unused = {sha256: size for sha256, size in store.blobs.sizes().items() if sha256 not in used}
        gone = [size for name, size in unused.items() if store.blobs.remove(name, RECENT_S if is_live else None)]
    return Collected(len(gone), sum(gone), len(unused) - len(gone))


def _referenced_hashes(store: Store) -> set[str]:
    """Return every hash that occurs in any payload, so that no kind of reference can be missed."""
    columns = [RunRow.info, *(table.payload for table in (CaseRow, EventRow, ReadingRow, GradingRow))]
    with store.database.engine.connect().execution_options(yield_per=500) as connection:
        payloads = (payload for column in columns for payload in connection.scalars(sa.select(col(column))))
        return {sha256 for payload in payloads for sha256 in _HASH.findall(payload)}
