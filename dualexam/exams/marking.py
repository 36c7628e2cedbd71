"""Grades a stored episode, asking the judge where its answers are not yet stored."""

import logging
from collections.abc import Callable
from functools import partial

from ..core import Agent, CallError, Conversation, Record, Reply, StopRunError
from ..core.errors import describe
from ..core.grade import Grade
from ..core.record import Failed, Judged
from ..grading import GRADER, grade, read_record
from ..grading.judge import JudgeReader, Question
from ..models.gate import Gate
from ..store import EpisodeKey, RunInfo, Store
from ..vision.reader import ProbeReader
from .drivers import ask_agent

log = logging.getLogger(__name__)
VERSION = f"{GRADER} ({ProbeReader.version})"


def mark(
    store: Store, info: RunInfo, key: EpisodeKey, record: Record, judge: tuple[Agent, Gate] | None = None
) -> Grade:
    """Adds a grading. If a reader fails, the episode is invalid until it is marked again; it is not played again."""
    assert record.ended is not None
    # A judge is sampled, and its name may stand for other weights another day: its answers belong to one episode.
    reader = (
        JudgeReader(f"{info.judge_version}/{key.id}", judge and _asker(store, key, *judge))
        if info.judge_version
        else None
    )
    try:
        result = grade(record, read_record(record, store, reader))
    except StopRunError:
        raise
    except (Exception, SystemExit) as error:
        result = Grade(outcome="invalid", ending=record.ended.ending, reason=f"a reader failed: {describe(error)}")
    store.add_grading(key, VERSION, result)
    return result


def rescore(store: Store, run: str) -> None:
    """Grades each ended episode again, from the store alone."""
    with store.driving(run):
        info, cases = store.run(run).info, {case.id: case for case in store.cases(run)}
        records = ((each, store.record(each.key, cases[each.key.case])) for each in store.episodes(run))
        marked = [(each, mark(store, info, each.key, record)) for each, record in records if record.ended]
    changed = [(each, new) for each, new in marked if each.grade and each.grade.score != new.score]
    for each, new in changed:
        log.warning("%s: the score was %s, and is %s", each.key.case, each.grade and each.grade.score, new.score)
    log.info("Episodes graded again: %d, of which %d changed.", len(marked), len(changed))


def _asker(store: Store, key: EpisodeKey, judge: Agent, gate: Gate) -> Callable[[Question, Conversation], Reply]:
    journal = store.journal(key)

    def ask(question: Question, conversation: Conversation) -> Reply:
        def on_failure(error: CallError) -> None:
            journal.append(Failed(step=question.step, reason=f"the judge: {describe(error)}", usage=error.usage))

        reply = gate.call(partial(ask_agent, judge, conversation), on_failure)
        journal.append(Judged(step=question.step, question=question.text, reply=reply))
        return reply

    return ask
