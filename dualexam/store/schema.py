"""Makes a store's tables, or brings them up to date. Only the second needs Alembic, which is slow to import."""

import sqlalchemy as sa
from sqlmodel import SQLModel

from .tables import CaseRow, EpisodeRow, EventRow, GradingRow, LaunchRow, ReadingRow, RunRow

HEAD = "0001"
"""The latest revision."""
_OURS = (RunRow, LaunchRow, CaseRow, EpisodeRow, EventRow, ReadingRow, GradingRow)
_VERSION = sa.Table(
    "alembic_version",
    sa.MetaData(),
    sa.Column("version_num", sa.String(32)),
    sa.PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION))
    return revision


def create(connection: sa.Connection) -> None:
    """Fails if the database has another program's table of one of our names."""
    tables = [SQLModel.metadata.tables[str(row.__tablename__)] for row in _OURS]
    SQLModel.metadata.create_all(connection, tables, checkfirst=False)
    _VERSION.create(connection, checkfirst=True)
    connection.execute(sa.insert(_VERSION).values(version_num=HEAD))


def upgrade(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, HEAD)
