"""Grades a stored episode, asking the judges where their answers are not yet stored."""

from collections import Counter
from collections.abc import Sequence

from ..core import Agent, CallError, Conversation, Journal, Record, Reply, StopRunError
from ..core.errors import describe, reason_code_of
from ..core.grade import ByProbes, Grade
from ..core.record import Failed, Judged
from ..core.rubric import rubric
from ..grading import Readings, grade, read_record
from ..grading.judge import Ask, JudgeReader, Panel, Question
from ..grading.questions import for_a_judge
from ..grading.readings import ReadingStore
from ..grading.timeline import timelines
from ..grading.trace import Trace
from ..models.gate import Gate
from ..store import EpisodeKey, Evidence, RunInfo
from .drivers import ask_through
from .grader_versions import current_version
from .truth import CannotReplayError, lacks_references, missing_events


def mark(
    store: Evidence, info: RunInfo, key: EpisodeKey, record: Record, judges: Sequence[tuple[Agent, Gate]] = ()
) -> Grade:
    """Grade an episode that has ended, store the grading and return it.

    If a reader or a needed replay fails, the episode is invalid until it is marked again. It is not played again.
    """
    assert record.ended is not None
    try:
        if record.ended.outcome == "scored" and lacks_references(record):
            bring_up_to_date(store, key, record)
    except CannotReplayError as error:
        reason = f"the grader needs a replay of it, which cannot be done here: {error}"
        result = Grade(outcome="invalid", ending=record.ended.ending, reason=reason, reason_code="other")
    else:
        journal = judges and store.journal(key)
        result = graded(store, info, key, record, [_asker(journal, *judge) for judge in judges] if journal else ())
    store.add_grading(key, current_version(record.case.spec.exam), result)
    return result


def bring_up_to_date(store: Evidence, key: EpisodeKey, record: Record) -> None:
    """Replay a record that lacks references, and append them both to the store and to `record`.

    Raises `CannotReplayError`, and then stores nothing.
    """
    events = missing_events(record)
    store.journal(key).append(*events)
    for event in events:
        record.add(event)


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
        reason, code = f"a reader failed: {describe(error)}", reason_code_of(error)
        return Grade(outcome="invalid", ending=record.ended.ending, reason=reason, reason_code=code)
    return result


def trace_of(store: ReadingStore, info: RunInfo, key: EpisodeKey, record: Record, asks: Sequence[Ask] = ()) -> Trace:
    """Return the record with the checks and the readings by which this run grades it."""
    record = with_checks_of_run(record, info)
    return Trace(record, read_record(record, store, panel_of(info, key, asks), info.options))


def with_checks_of_run(record: Record, info: RunInfo) -> Record:
    """Return the record with its checks put as questions, if the run has a judge in place of the probes."""
    return Record(for_a_judge(record.case), record.events) if info.judges_all else record


def panel_of(info: RunInfo, key: EpisodeKey, asks: Sequence[Ask] = ()) -> Panel | None:
    """Return the run's judges for one episode, if it has any. Without `asks`, they only give stored answers."""
    if not info.judge_version:
        return None
    # A judge is sampled, and its name may stand for other weights another day: its answers belong to one episode.
    version, used = f"{info.judge_version}/{key.id}", info.rubric or rubric(1)
    versions = [version, *(f"{version}/{seat}" for seat, _ in enumerate(info.other_judges, 2))]
    return Panel(used, [JudgeReader(each, used, asks[seat] if asks else None) for seat, each in enumerate(versions)])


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

        reply = ask_through(gate, judge, conversation, on_failure)
        journal.append(Judged(step=question.step, question=question.text, reply=reply))
        return reply

    return ask
