"""Grades a stored run again with the installed grader."""

import logging
from collections import Counter

from ..store import Store
from .damage import has_whole_blobs
from .marking import bring_up_to_date, mark
from .truth import CannotReplayError, lacks_references

log = logging.getLogger(__name__)


def rescore(store: Store, run: str) -> None:
    """Add a grading to each episode that has ended. No model is called.

    An episode is replayed first if its record lacks what the grader needs. If that cannot be done on this machine,
    the episode keeps the grading that it has, and a warning gives the reason.
    """
    graded = changed = replayed = 0
    obstacles = Counter[str]()
    with store.driving(run):
        info = store.run(run).info
        cases = {case.id: case for case in store.cases(run)}
        # Parents come first, so that their children inherit the steps that were replayed for them.
        for episode in sorted(store.episodes(run), key=lambda each: each.key.parent is not None):
            record = store.record(episode.key, cases[episode.key.case])
            if record.ended is None:
                continue
            if record.ended.outcome == "scored" and lacks_references(record):
                try:
                    bring_up_to_date(store, episode.key, record)
                except CannotReplayError as error:
                    obstacles[f"{record.case.spec.id} cannot be replayed here: {error}"] += 1
                    continue
                replayed += 1
                log.info("Replayed %s, to record how its steps truly look.", episode.key.case)
            grade = mark(store, info, episode.key, record)
            graded += 1
            if not has_whole_blobs(store, episode.key):
                log.warning("%s has damaged evidence. `dualexam resume` mends it or plays it again.", episode.key.case)
            if episode.grade and episode.grade.score != grade.score:
                changed += 1
                before, after = _in_words(episode.grade.score), _in_words(grade.score)
                log.warning("%s: the score was %s, and is %s", episode.key.case, before, after)
    log.info("Episodes graded again: %d, of which %d changed and %d were replayed.", graded, changed, replayed)
    for obstacle, count in obstacles.items():
        log.warning("%s. Episodes that keep their stored grading: %d.", obstacle.rstrip("."), count)


def _in_words(score: float | None) -> str:
    return "missing" if score is None else f"{score:.1f}"
