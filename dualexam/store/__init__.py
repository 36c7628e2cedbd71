"""Where runs are kept: rows in SQLite or PostgreSQL, and blobs named by their hash."""

from .archive import Archive
from .blobs import Blobs
from .database import StoreError
from .evidence import Evidence
from .rows import EpisodeKey, RunInfo, Spent, StoredEpisode, StoredRun
from .store import NoRunsError, Store, blobs_of, paths_of

__all__ = [
    "Archive",
    "Blobs",
    "EpisodeKey",
    "Evidence",
    "NoRunsError",
    "RunInfo",
    "Spent",
    "Store",
    "StoreError",
    "StoredEpisode",
    "StoredRun",
    "blobs_of",
    "paths_of",
]
