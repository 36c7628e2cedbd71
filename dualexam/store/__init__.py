"""Where runs are kept: rows in SQLite or PostgreSQL, and blobs named by their hash."""

from .rows import EpisodeKey, RunInfo, Spent, StoredEpisode, StoredRun
from .store import Store

__all__ = ["EpisodeKey", "RunInfo", "Spent", "Store", "StoredEpisode", "StoredRun"]
