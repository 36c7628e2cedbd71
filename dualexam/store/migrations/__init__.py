"""Alembic migrations. A store is brought up to date when it is opened."""
