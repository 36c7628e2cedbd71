"""Where runs are kept: rows in SQLite or PostgreSQL, and blobs named by their hash."""

from ..core.runs import Archive, EpisodeKey, RunInfo, Spent, StoredEpisode, StoredRun
from .blobs import Blobs
from .database import StoreError
from .episodes import EpisodeStore
from .store import NoRunsError, Store, blobs_of, paths_of

__all__ = [
    "Archive",
    "Blobs",
    "EpisodeKey",
    "EpisodeStore",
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
