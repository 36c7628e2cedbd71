"""Where runs are kept: rows in SQLite or PostgreSQL, and blobs named by their hash."""

from .archive import Archive
from .database import StoreError
from .evidence import Evidence
from .rows import EpisodeKey, RunInfo, Spent, StoredEpisode, StoredRun
from .store import NoRunsError, Store

__all__ = [
    "Archive",
    "EpisodeKey",
    "Evidence",
    "NoRunsError",
    "RunInfo",
    "Spent",
    "Store",
    "StoreError",
    "StoredEpisode",
    "StoredRun",
]
