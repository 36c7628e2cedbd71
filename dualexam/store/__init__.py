"""Where runs are kept: rows in SQLite or PostgreSQL, and blobs named by their hash."""

from .archive import Archive
from .rows import EpisodeKey, RunInfo, Spent, StoredEpisode, StoredRun
from .store import NoRunsError, Store

__all__ = ["Archive", "EpisodeKey", "NoRunsError", "RunInfo", "Spent", "Store", "StoredEpisode", "StoredRun"]
