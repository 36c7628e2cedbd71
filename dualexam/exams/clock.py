"""An episode's time, which stands still while it waits for a provider."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

STALL = 600.0
"""Seconds that a world may take over one step, where a spec sets no time limit."""
GRACE = 2.0
"""Seconds past a time limit in which a step that is merely slow can still end."""
CLOSING = 30.0
"""Seconds that a world may take to close."""


class Clock:
    def __init__(self, seconds: float = 0.0) -> None:
        self._last_tick = time.monotonic()
        self._origin = self._last_tick - seconds
        self._stopped_at: float | None = None
        self._is_watched = True

    @property
    def seconds(self) -> float:
        return (self._stopped_at or time.monotonic()) - self._origin

    def tick(self) -> None:
        """Notes that the episode is getting somewhere."""
        self._last_tick = time.monotonic()

    @contextmanager
    def stopped(self, *, watched: bool = False) -> Iterator[None]:
        """Unless `watched`, nothing inside counts as a hang either: calls have timeouts of their own."""
        stopped_at = self._stopped_at = time.monotonic()
        self._is_watched = watched
        try:
            yield
        finally:
            self.tick()
            self._origin += time.monotonic() - stopped_at
            self._stopped_at, self._is_watched = None, True

    @property
    def silent(self) -> float:
        """Seconds since the last tick."""
        return time.monotonic() - self._last_tick if self._is_watched else 0.0

    def is_hung(self, limit: float | None) -> bool:
        silent = self.silent
        if limit is None or self._stopped_at is not None:
            return silent > max(STALL, limit or 0.0)
        return silent > GRACE and self.seconds > limit * 1.25 + GRACE
