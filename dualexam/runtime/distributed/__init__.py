"""Plays a run's episodes in other processes.

Dask starts each episode on a worker, and starts it again elsewhere if that worker dies. The worker then calls the
coordinator, which is the only process that holds the database, the budget and the rate limits. So a worker that has
been replaced, or that outlives its coordinator, can neither store nor spend anything.
"""

import logging
from contextlib import ExitStack
from typing import Any

from ...loading.config import Distribution
from ...store import Blobs
from ..models import load
from ..plan import Plan
from ..runner import ReadyPlan

log = logging.getLogger(__name__)


class PlanLoader(ExitStack):
    """Loads each plan's models where its episodes will be played. Plans that ask for the same workers share them."""

    def __init__(self, blobs: Blobs) -> None:
        super().__init__()
        self._blobs = blobs
        self._clients: dict[tuple[Distribution, int], Any] = {}
        self._logged: set[str] = set()

    def load(self, plan: Plan, *, allow_partial: bool) -> ReadyPlan:
        """Load a plan's models, here or on workers. They are closed when the loader exits, if not before."""
        if (distribution := plan.config.distribution) is None:
            loaded = load(plan, allow_partial=allow_partial)
            self.callback(loaded.closing.close)  # Only this is kept, so that the models can be freed after their run.
            return loaded
        from .clusters import check_fit, connected
        from .coordinator import Coordinator

        check_fit(plan)
        if (wanted := (distribution, plan.config.concurrency)) not in self._clients:
            self._clients[wanted] = self.enter_context(connected(*wanted))
        coordinator = Coordinator(self._clients[wanted], plan, self._blobs, self._log_once, allow_partial=allow_partial)
        return self.enter_context(coordinator)

    def _log_once(self, level: int, message: str) -> None:
        """Log a message only once, though every process may send it."""
        if message not in self._logged:
            self._logged.add(message)
            log.log(level, "%s", message)
