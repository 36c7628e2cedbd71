"""Every run's results, held in memory and kept up to date in the background, so that no page waits for them."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...core import Case
from ...core.errors import describe
from ...store import Archive, StoredEpisode, StoredRun
from ...store.archive import run_named
from ..results import Report, RunResult
from ..summary import ranked, summary_of

log = logging.getLogger(__name__)
_PAUSE = 1.0


@dataclass(frozen=True)
class Listed:
    stored: StoredRun
    revision: object
    result: RunResult
    cases: dict[str, Case]
    episodes: dict[str, StoredEpisode]
    """By id, in the order of their cases."""
    by_case: dict[str, list[StoredEpisode]]


class Catalogue:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.runs: dict[str, Listed] = {}
        """Oldest first. It is replaced whole, never changed."""
        self.report = Report(runs=())
        self._refresh()

    def named(self, name: str) -> Listed:
        runs = self.runs
        return runs[run_named(name, list(runs))]

    @contextmanager
    def following(self) -> Iterator[None]:
        stop = threading.Event()

        def follow() -> None:
            pause = _PAUSE
            while not stop.wait(pause):
                began = time.monotonic()
                try:
                    self._refresh()
                except Exception as error:
                    log.warning("The store cannot be read just now: %s", describe(error))
                pause = max(_PAUSE, 3 * (time.monotonic() - began))  # The run that is being watched needs the machine.

        threading.Thread(target=follow, daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refresh(self) -> None:
        stored, revisions = self.archive.runs(), self.archive.revisions()
        runs = {run.id: self._listed(run, revisions.get(run.id)) for run in stored}
        if any(listed is not self.runs.get(run) for run, listed in runs.items()):
            self.runs, self.report = runs, ranked(listed.result for listed in runs.values())

    def _listed(self, run: StoredRun, revision: object) -> Listed:
        known = self.runs.get(run.id)
        if known and (known.stored, known.revision) == (run, revision):
            return known
        cases = known.cases if known else {case.id: case for case in self.archive.cases(run.id)}
        episodes = sorted(self.archive.episodes(run.id), key=lambda each: each.order)
        by_case: dict[str, list[StoredEpisode]] = {}
        for episode in episodes:
            by_case.setdefault(episode.key.case, []).append(episode)
        result = summary_of(self.archive, run, list(cases.values()), episodes)
        return Listed(run, revision, result, cases, {episode.key.id: episode for episode in episodes}, by_case)
