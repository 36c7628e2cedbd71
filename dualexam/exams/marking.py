"""Grades a stored episode, asking the judges where their answers are not yet stored."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial

from ..core import Agent, CallError, Conversation, Journal, Record, Reply, StopRunError
from ..core.errors import describe
from ..core.grade import ByProbes, Grade
from ..core.record import Failed, Judged
from ..core.rubric import rubric
from ..grading import GRADER, Readings, grade, read_record
from ..grading.judge import Ask, JudgeReader, Panel, Question
from ..grading.questions import for_a_judge
from ..grading.readings import ReadingStore
from ..grading.timeline import timelines
from ..grading.trace import Trace
from ..models.gate import Gate
from ..store import EpisodeKey, Evidence, RunInfo, Store
from ..vision.reader import ProbeReader
from .drivers import ask_agent

log = logging.getLogger(__name__)
VERSION = f"{GRADER} ({ProbeReader.version})"


def mark(
    store: Evidence, info: RunInfo, key: EpisodeKey, record: Record, judges: Sequence[tuple[Agent, Gate]] = ()
) -> Grade:
    """Adds a grading. If a reader fails, the episode is invalid until it is marked again; it is not played again."""
    journal = judges and store.journal(key)
    result = graded(store, info, key, record, [_asker(journal, *judge) for judge in judges] if journal else ())
    store.add_grading(key, VERSION, result)
    return result


def graded(store: ReadingStore, info: RunInfo, key: EpisodeKey, record: Record, asks: Sequence[Ask] = ()) -> Grade:
    assert record.ended is not None
    if record.ended.outcome != "scored":
        return grade(record, Readings())
    try:
        trace = trace_of(store, info, key, record, asks)
        result = grade(trace.record, trace.readings)
        if info.judges_all and result.outcome == "scored" and not record.case.spec.judged:
            result = result.model_copy(
                update={"by_probes": _by_probes(Trace(record, read_record(record, store)), trace)}
            )
    except StopRunError:
        raise
    except (Exception, SystemExit) as error:
        return Grade(outcome="invalid", ending=record.ended.ending, reason=f"a reader failed: {describe(error)}")
    return result


def trace_of(store: ReadingStore, info: RunInfo, key: EpisodeKey, record: Record, asks: Sequence[Ask] = ()) -> Trace:
    """The record with the checks and the readings by which this run grades it."""
    if info.judges_all:
        record = Record(for_a_judge(record.case), record.events)
    panel = None
    if info.judge_version:
        # A judge is sampled, and its name may stand for other weights another day: its answers belong to one episode.
        version, used = f"{info.judge_version}/{key.id}", info.rubric or rubric(1)
        versions = [version, *(f"{version}/{seat}" for seat, _ in enumerate(info.other_judges, 2))]
        panel = Panel(
            used, [JudgeReader(each, used, asks[seat] if asks else None) for seat, each in enumerate(versions)]
        )
    return Trace(record, read_record(record, store, panel, info.options))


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


def _by_probes(probed: Trace, judged: Trace) -> ByProbes | None:
    score, ours = grade(probed.record, probed.readings).score, timelines(probed)
    pairs = Counter(
        (ours[check][step] == "pass", verdict == "pass")
        for check, timeline in timelines(judged).items()
        for step, verdict in timeline.items()
        if ours[check].get(step, "inapplicable") != "inapplicable"
    )
    counts = pairs[True, True], pairs[True, False], pairs[False, True], pairs[False, False]
    return None if score is None else ByProbes(score=score, verdicts=counts)


def _asker(journal: Journal, judge: Agent, gate: Gate) -> Ask:
    def ask(question: Question, conversation: Conversation) -> Reply:
        def on_failure(error: CallError) -> None:
            journal.append(Failed(step=question.step, reason=f"the judge: {describe(error)}", usage=error.usage))

        reply = gate.call(partial(ask_agent, judge, conversation), on_failure)
        journal.append(Judged(step=question.step, question=question.text, reply=reply))
        return reply

    return ask
