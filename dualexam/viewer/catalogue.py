"""Holds every run's results in memory, so that no page waits for them, and filters a run's episodes."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from ..core import Case
from ..core.errors import describe
from ..core.results import RunResult
from ..core.runs import Archive, StoredEpisode, StoredRun, run_named
from ..report.summary import Report, ranked, reportable, summary_of

log = logging.getLogger(__name__)
_REFRESH_INTERVAL_S = 1.0


@dataclass(frozen=True)
class ListedRun:
    """One run, with its results, cases and episodes as they were at one revision."""

    stored: StoredRun
    revision: object
    result: RunResult
    cases: dict[str, Case]
    episodes: dict[str, StoredEpisode]
    """The episodes by id, in the order of their cases."""
    by_case: dict[str, list[StoredEpisode]]


class Catalogue:
    """The results of all runs in a store or a bundle."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.runs: dict[str, ListedRun] = {}
        """The runs by id, oldest first. A refresh replaces this dictionary, and never changes it in place."""
        self.report = Report(runs=())
        self._refresh()

    def named(self, name: str) -> ListedRun:
        """Return the run that an id, a unique prefix or `latest` names. Raises `InputError` if there is none."""
        runs = self.runs
        return runs[run_named(name, list(runs))]

    @contextmanager
    def refreshing(self) -> Iterator[None]:
        """Keep the catalogue up to date from a background thread, while the context is open."""
        stop = threading.Event()

        def keep_refreshing() -> None:
            pause = _REFRESH_INTERVAL_S
            while not stop.wait(pause):
                began = time.monotonic()
                try:
                    self._refresh()
                except Exception as error:
                    log.warning("The store cannot be read just now: %s", describe(error))
                # Pause longer after a slow refresh, because the run that is being watched needs the machine.
                pause = max(_REFRESH_INTERVAL_S, 3 * (time.monotonic() - began))

        threading.Thread(target=keep_refreshing, daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refresh(self) -> None:
        stored, revisions = reportable(self.archive.runs()), self.archive.revisions()
        runs = {run.id: self._listed(run, revisions.get(run.id)) for run in stored}
        if any(listed is not self.runs.get(run) for run, listed in runs.items()):
            self.runs, self.report = runs, ranked(listed.result for listed in runs.values())

    def _listed(self, run: StoredRun, revision: object) -> ListedRun:
        known = self.runs.get(run.id)
        if known and (known.stored, known.revision) == (run, revision):
            return known
        cases = known.cases if known else {case.id: case for case in self.archive.cases(run.id)}
        episodes = sorted(self.archive.episodes(run.id), key=lambda each: each.order)
        by_case: dict[str, list[StoredEpisode]] = {}
        for episode in episodes:
            by_case.setdefault(episode.key.case, []).append(episode)
        result = summary_of(self.archive, run, list(cases.values()), episodes)
        return ListedRun(run, revision, result, cases, {episode.key.id: episode for episode in episodes}, by_case)


Facet = Callable[[ListedRun, StoredEpisode], Iterable[str]]
"""Returns the values that an episode has for one way of filtering, such as its outcome."""


def _outcomes(run: ListedRun, episode: StoredEpisode) -> Iterable[str]:
    grade = episode.grade
    if grade is None or grade.outcome != "scored":
        return (grade.outcome if grade else "unfinished",)
    return "scored", "succeeded" if grade.success else "failed"


FACETS: dict[str, Facet] = {
    "category": lambda run, episode: (run.cases[episode.key.case].spec.category,),
    "outcome": _outcomes,
    "ending": lambda run, episode: (episode.grade.ending,) if episode.grade else (),
    "check": lambda run, episode: [each.check for each in episode.grade.failed] if episode.grade else (),
}


@dataclass(frozen=True)
class Filter:
    """Selects which of a run's episodes a list shows. It is kept in the address, so a link preserves it."""

    chosen: dict[str, str]
    """The chosen value of each facet. The value of `case` is any part of a case's id."""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Filter":
        """Return the filter in an address's query."""
        return cls({name: query[name] for name in (*FACETS, "case") if query.get(name)})

    def episodes(self, run: ListedRun) -> list[StoredEpisode]:
        """Return the episodes of a run that pass the filter."""
        part = self.chosen.get("case", "").strip().lower()
        episodes = [episode for episode in run.episodes.values() if part in episode.key.case]
        for name in self.chosen.keys() & FACETS:
            episodes = [episode for episode in episodes if self.chosen[name] in FACETS[name](run, episode)]
        return episodes

    def options(self, run: ListedRun) -> dict[str, dict[str, int]]:
        """Return each facet's values, with the number of episodes in the chosen category that have each."""
        within = Filter({"category": self.chosen["category"]} if "category" in self.chosen else {}).episodes(run)
        options = {}
        for name in ("outcome", "ending", "check"):
            counts = Counter(value for episode in within for value in FACETS[name](run, episode))
            counts.update({self.chosen[name]: 0} if name in self.chosen else {})
            options[name] = dict(sorted(counts.items()))
        return options
