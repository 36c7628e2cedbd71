"""Holds every run's results in memory, so that no page waits for them, and filters a run's episodes."""

import gc
import logging
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import translate
from functools import cache

from starlette.exceptions import HTTPException

from ..audit.bundle import Bundle
from ..core import Case, Grade, InputError
from ..core.errors import describe
from ..core.results import RunResult
from ..core.runs import StoredEpisode, StoredRun, run_named
from ..report.summary import Report, ranked, reportable, summary_of
from ..store import Store
from ..store.store import NoRunsError

log = logging.getLogger(__name__)
_REFRESH_INTERVAL_S = 1.0
_EPISODES_AT_START = 500
"""A store with more episodes than this is read in the background, after the viewer has started."""

ORIGINAL = "original"
"""The value of the facet `variant` for an episode that is not a variant. A list shows only these by default."""
FACETS = {
    "category": "Category",
    "outcome": "Outcome",
    "type": "Type of failure",
    "fault": "Whose fault",
    "ending": "Ending",
    "check": "Failed check",
    "variant": "Variant",
}
"""The ways of filtering a run's episodes, each with its heading."""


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
    labels: dict[str, dict[str, str]]
    """The labels of each graded episode by its id, including those that rest on other episodes."""
    facets: dict[str, dict[str, set[str]]]
    """The ids of the episodes that have each value of each facet."""


class Catalogue:
    """The results of all runs in a store or a bundle. A run that cannot be read never hides the others."""

    def __init__(self, connect: Callable[[], Store | Bundle]) -> None:
        """Read a bundle or a small store. `connect` opens the archive, or raises `NoRunsError` until it exists."""
        self._connect = cache(connect)
        self.runs: dict[str, ListedRun] = {}
        """The runs by id, oldest first. A refresh replaces this dictionary, and never changes it in place."""
        self.report = Report(runs=())
        self.problems: dict[str, str] = {}
        """The reason why each run that cannot be read is not shown, by id."""
        self.waiting: tuple[str, ...] = ()
        """The ids of the runs that have not been read yet."""
        self.absence = ""
        """The words that say where no store was found, while there is none."""
        self._ids: list[str] = []
        self._wanted: str | None = None
        self._refresh(only_if_small=True)

    @property
    def archive(self) -> Store | Bundle:
        """The store or the bundle. Raises `NoRunsError` if it does not exist yet."""
        return self._connect()

    def named(self, name: str) -> ListedRun:
        """Return the run that an id, a unique prefix or `latest` names.

        Raises `InputError` if there is none or it cannot be read, and `HTTPException` if it is still being read.
        """
        run = run_named(name, self._ids)
        is_waiting = run in self.waiting
        if listed := self.runs.get(run):
            return listed
        if is_waiting:
            self._wanted = run
            raise HTTPException(503, f"Run {run} is being read. This page opens by itself when it is ready.")
        raise InputError(f"run {run} cannot be shown: {self.problems.get(run, 'its exam is not installed')}")

    def cases(self, run: str) -> list[Case]:
        """Return the cases of a run that has been read."""
        return list(self.named(run).cases.values())

    def episodes(self, run: str) -> list[StoredEpisode]:
        """Return the episodes of a run that has been read."""
        return list(self.named(run).episodes.values())

    @contextmanager
    def refreshing(self) -> Iterator[None]:
        """Keep the catalogue up to date from a background thread, while the context is open."""
        stop = threading.Event()

        def keep_refreshing() -> None:
            pause = 0.0 if self.waiting else _REFRESH_INTERVAL_S
            while not stop.wait(pause):
                began, is_first_reading = time.monotonic(), bool(self.waiting)
                try:
                    self._refresh()
                except Exception as error:
                    log.warning("The store cannot be read just now: %s", describe(error))
                # Pause longer after a slow refresh, because the run that is being watched needs the machine.
                pause = max(_REFRESH_INTERVAL_S, 0 if is_first_reading else 3 * (time.monotonic() - began))

        threading.Thread(target=keep_refreshing, daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refresh(self, *, only_if_small: bool = False) -> None:
        """Read the runs that are new or have changed, from the newest, and forget those that were deleted."""
        try:
            archive = self.archive
        except NoRunsError as error:
            self.absence = error.message
            return
        ids, stored, problems = _stored_runs(archive)
        revisions, runs = archive.revisions(), {run: each for run, each in self.runs.items() if run in stored}
        stale = [
            run
            for run, each in stored.items()
            if run not in runs or (runs[run].stored, runs[run].revision) != (each, revisions.get(run))
        ]
        self.waiting = tuple(run for run in stale if run not in runs and run not in self.problems)
        self._ids, self.absence = ids, ""
        if len(runs) < len(self.runs):
            self._publish(runs, problems)
        if only_if_small and sum(counts[0] for counts in revisions.values()) > _EPISODES_AT_START:
            stale = []
        while stale:
            run = self._wanted if self._wanted in stale else stale[-1]
            stale.remove(run)
            try:
                runs[run] = _listed(archive, stored[run], revisions.get(run), runs.get(run))
            except Exception as error:
                problems[run] = describe(error)
                runs.pop(run, None)
            self._publish(runs, problems)
            self.waiting = tuple(each for each in self.waiting if each != run)
            if run in runs and len(runs[run].episodes) > _EPISODES_AT_START and stored[run].status != "running":
                gc.freeze()  # Searching all of these for garbage would hold up a page for a second.
        self.problems = problems

    def _publish(self, runs: dict[str, ListedRun], problems: dict[str, str]) -> None:
        """Rank the runs and show them. If they cannot be ranked together, leave out each one that is the cause."""
        ordered = {run: runs[run] for run in self._ids if run in runs}
        try:
            report = ranked(each.result for each in ordered.values())
        except Exception:
            report = Report(runs=())
            for run, each in list(ordered.items()):
                try:
                    report = ranked([*report.runs, each.result])
                except Exception as error:
                    problems[run] = describe(error)
                    del ordered[run]
        self.runs, self.report = ordered, report


def failure_types(grade: Grade, case: Case) -> list[str]:
    """Return the types of failure in an episode, which has none unless it was scored and did not succeed."""
    if grade.outcome != "scored" or grade.success:
        return []
    named = [grade.labels.get("diagnosis"), *(each.type for each in grade.failed)]
    if found := [each for each in dict.fromkeys([*named, *(each.type for each in grade.failures)]) if each]:
        return found
    if {each.check for each in grade.failed} & {each.id for each in case.spec.constraints}:
        return ["broken constraint"]
    return ["unmet goal" if grade.ending in ("finished", "terminated") else grade.ending.replace("_", " ")]


@dataclass(frozen=True)
class Filter:
    """Selects which of a run's episodes a list shows. It is kept in the address, so a link preserves it."""

    chosen: dict[str, str]
    """The chosen value of each facet. The value of `case` is any part of a case's id, or a glob."""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Filter":
        """Return the filter in an address's query."""
        return cls({name: query[name] for name in (*FACETS, "case") if query.get(name)})

    def episodes(self, run: ListedRun) -> list[StoredEpisode]:
        """Return the episodes of a run that pass the filter."""
        passing = set.intersection(*self._passing(run).values())
        return [episode for name, episode in run.episodes.items() if name in passing]

    def options(self, run: ListedRun) -> dict[str, dict[str, int]]:
        """Return each facet's values, with the number of episodes that each would show under the other filters."""
        passing, options = self._passing(run), {}
        for name, values in run.facets.items():
            others = [each for other, each in passing.items() if other != name]
            within = set.intersection(*others) if others else set(run.episodes)
            counts = {value: count for value, ids in values.items() if (count := len(ids & within))}
            if name in self.chosen:
                counts.setdefault(self.chosen[name], 0)
            if name == "variant":
                counts.setdefault(ORIGINAL, 0)
            options[name] = dict(sorted(counts.items()))
        return options

    def _passing(self, run: ListedRun) -> dict[str, set[str]]:
        """Return the ids of the episodes that each part of the filter lets through."""
        chosen = {"variant": ORIGINAL} | self.chosen
        passing = {name: run.facets[name].get(value, set()) for name, value in chosen.items() if name in FACETS}
        if text := chosen.get("case", "").strip().lower():
            glob = re.compile(f"{translate(text)}|{translate(text.rstrip('/') + '/*')}")
            cases = {case for case in run.by_case if text in case.lower() or glob.match(case.lower())}
            passing["case"] = {name for name, episode in run.episodes.items() if episode.key.case in cases}
        return passing


def _stored_runs(archive: Store | Bundle) -> tuple[list[str], dict[str, StoredRun], dict[str, str]]:
    """Return the ids of all runs, the runs that can be shown, and the reason for each that is damaged."""
    problems = {}
    try:
        found = archive.runs()
        ids = [run.id for run in found]
    except Exception:
        found, ids = [], archive.run_ids() if isinstance(archive, Store) else list(archive.index.runs)
        for run in ids:
            try:
                found.append(archive.run(run) if isinstance(archive, Store) else archive.run_file(run).run)
            except Exception as error:
                problems[run] = describe(error)
    return ids, {run.id: run for run in reportable(found)}, problems


def _listed(archive: Store | Bundle, run: StoredRun, revision: object, known: ListedRun | None) -> ListedRun:
    is_same = known is not None and known.stored.info == run.info
    cases = known.cases if known and is_same else {case.id: case for case in archive.cases(run.id)}
    episodes = {each.key.id: each for each in sorted(archive.episodes(run.id), key=lambda each: each.order)}
    result = summary_of(archive, run, list(cases.values()), episodes.values())
    labels = {each.id: each.labels for each in result.episodes if each.labels}
    by_case: dict[str, list[StoredEpisode]] = {}
    facets: dict[str, dict[str, set[str]]] = {name: {} for name in FACETS}
    for name, episode in episodes.items():
        by_case.setdefault(episode.key.case, []).append(episode)
        for facet, value in _facets_of(episode, cases[episode.key.case], labels.get(name, {})):
            facets[facet].setdefault(value, set()).add(name)
    return ListedRun(run, revision, result, cases, episodes, by_case, labels, facets)


def _facets_of(episode: StoredEpisode, case: Case, labels: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    """Yield each facet of an episode with each of its values."""
    grade = episode.grade
    yield "category", case.spec.category
    yield "variant", episode.key.variant or ORIGINAL
    yield "outcome", grade.outcome if grade else "unfinished"
    if grade is None:
        return
    if grade.outcome == "scored":
        yield "outcome", "succeeded" if grade.success else "failed"
    if "fault" in labels:
        yield "fault", labels["fault"]
    yield "ending", grade.ending
    yield from (("check", each.check) for each in grade.failed)
    yield from (("type", each) for each in failure_types(grade, case))
