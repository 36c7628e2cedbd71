"""The SQL of episodes, readings and gradings. Payloads pass as text, so another process can ask for all of it."""

from collections.abc import Sequence
from typing import Any, cast

import sqlalchemy as sa
from sqlmodel import col, func

from .database import Database, insert
from .rows import CallsOfKind, EpisodeKey, Spent, now
from .tables import EpisodeRow, EventRow, GradingRow, ReadingRow

_EPISODES = sa.select(*sa.inspect(EpisodeRow).columns)  # Bare rows load several times faster than models.
_OF_EPISODE = col(EventRow.episode_id) == sa.bindparam("episode")
_COUNT = sa.select(func.count()).where(_OF_EPISODE)
_EVENTS = sa.select(col(EventRow.payload)).where(_OF_EPISODE).order_by(col(EventRow.position))
_READING = sa.select(col(ReadingRow.payload)).where(
    col(ReadingRow.evidence) == sa.bindparam("evidence"), col(ReadingRow.reader) == sa.bindparam("reader")
)


class Queries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keys(self, prefix: str) -> list[EpisodeKey]:
        """Of at most two episodes whose ids start so."""
        query = _EPISODES.where(col(EpisodeRow.id).startswith(prefix, autoescape=True)).limit(2)
        return [_key(row) for row in self._database.rows(query)]

    def key(self, episode: str) -> EpisodeKey:
        return _key(self._database.rows(_EPISODES.where(col(EpisodeRow.id) == episode))[0])

    def attempts(self, run: str, case: str | None = None) -> list[EpisodeKey]:
        query = _EPISODES.where(*_within(run, case)).order_by(col(EpisodeRow.attempt))
        return [_key(row) for row in self._database.rows(query)]

    def count(self, episode: str) -> int:
        """Of its events."""
        return cast(int, self._database.rows(_COUNT, episode=episode)[0][0])

    def events(self, episode: str) -> list[str]:
        return [payload for (payload,) in self._database.rows(_EVENTS, episode=episode)]

    def append(self, key: EpisodeKey, events: list[dict[str, Any]]) -> None:
        self._database.add({EpisodeRow: [_row(key)] if events[0]["position"] == 0 else [], EventRow: events})

    def spent(self, run: str, episode: str | None) -> Spent:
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
        found = self._database.rows(_READING, evidence=evidence, reader=reader)
        return found[0][0] if found else None

    def readings_by(self, readers: Sequence[str]) -> list[tuple[str, str, str]]:
        """Return the evidence's hash, the reader and the payload of every reading that these readers made."""
        columns = col(ReadingRow.evidence), col(ReadingRow.reader), col(ReadingRow.payload)
        rows = self._database.rows(sa.select(*columns).where(col(ReadingRow.reader).in_(readers)).order_by(*columns))
        return [(evidence, reader, payload) for evidence, reader, payload in rows]

    def add_reading(self, evidence: str, reader: str, payload: str) -> bool:
        """False if there is one already."""
        try:
            with self._database.writing() as connection:
                insert(connection, ReadingRow, {"evidence": evidence, "reader": reader, "payload": payload})
        except sa.exc.IntegrityError:
            return False
        return True

    def last_gradings(self, run: str, case: str | None) -> dict[str, tuple[str, str]]:
        """By episode: the grader and the grade."""
        query = sa.select(col(GradingRow.episode_id), col(GradingRow.grader), col(GradingRow.payload)).join(EpisodeRow)
        rows = self._database.rows(query.where(*_within(run, case)).order_by(col(GradingRow.id)))
        return {episode: (grader, payload) for episode, grader, payload in rows}

    def add_grading(self, episode: str, grader: str, payload: str) -> None:
        row = {"episode_id": episode, "created": now(), "grader": grader, "payload": payload}
        self._database.add({GradingRow: [row]})


def _within(run: str, case: str | None = None) -> list[sa.ColumnElement[bool]]:
    return [col(EpisodeRow.run_id) == run, *([col(EpisodeRow.case_id) == case] if case else [])]


def _row(key: EpisodeKey) -> dict[str, Any]:
    names = {"id": key.id, "run_id": key.run, "case_id": key.case, "parent_id": key.parent}
    return names | key.model_dump(exclude={"run", "case", "parent"})


def _key(row: Any) -> EpisodeKey:
    rest = {name: getattr(row, name) for name in ("variant", "repeat", "attempt", "shared_steps")}
    return EpisodeKey(run=row.run_id, case=row.case_id, parent=row.parent_id, **rest)
