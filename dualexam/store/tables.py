"""The tables. A change here needs a migration. JSON is kept as text, so that every database returns it unchanged."""

from sqlalchemy import BigInteger, Double, Text
from sqlmodel import Field, SQLModel


class RunRow(SQLModel, table=True):
    """A run, with its status and its `RunInfo`."""

    __tablename__ = "run"

    id: str = Field(primary_key=True)
    created: str
    status: str
    reason: str | None = Field(default=None, sa_type=Text)
    info: str = Field(sa_type=Text)


class LaunchRow(SQLModel, table=True):
    """One start or resumption of a run, with the versions and the limits that it had."""

    __tablename__ = "launch"

    id: int | None = Field(default=None, primary_key=True)
    run_id: str = Field(foreign_key="run.id", index=True)
    payload: str = Field(sa_type=Text)


class CaseRow(SQLModel, table=True):
    """A planned case, frozen with its whole spec."""

    __tablename__ = "run_case"

    run_id: str = Field(foreign_key="run.id", primary_key=True)
    case_id: str = Field(primary_key=True)
    position: int
    hash: str
    payload: str = Field(sa_type=Text)


class EpisodeRow(SQLModel, table=True):
    """One attempt at an episode. Its columns are those of an `EpisodeKey`."""

    __tablename__ = "episode"

    id: str = Field(primary_key=True)
    run_id: str = Field(foreign_key="run.id", index=True)
    case_id: str
    variant: str | None = None
    repeat: int
    attempt: int
    parent_id: str | None = Field(default=None, foreign_key="episode.id")
    shared_steps: int = 0


class EventRow(SQLModel, table=True):
    """One event of an episode.

    The columns after `payload` repeat a call's usage, so that the database can add it up.
    """

    __tablename__ = "event"

    episode_id: str = Field(foreign_key="episode.id", primary_key=True)
    position: int = Field(primary_key=True)
    kind: str
    payload: str = Field(sa_type=Text)
    model: str | None = None
    input_tokens: int | None = Field(default=None, sa_type=BigInteger)
    output_tokens: int | None = Field(default=None, sa_type=BigInteger)
    usd: float | None = Field(default=None, sa_type=Double)


class ReadingRow(SQLModel, table=True):
    """A reading, keyed by the hash of its evidence and the version of its reader."""

    __tablename__ = "reading"

    evidence: str = Field(primary_key=True)
    reader: str = Field(primary_key=True)
    payload: str = Field(sa_type=Text)


class GradingRow(SQLModel, table=True):
    """One grading of an episode. Grading again adds a row, and the last row counts."""

    __tablename__ = "grading"

    id: int | None = Field(default=None, primary_key=True)
    episode_id: str = Field(foreign_key="episode.id", index=True)
    created: str
    grader: str
    payload: str = Field(sa_type=Text)
