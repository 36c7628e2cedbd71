"""Checks what cannot be graded again: judges' stored answers, and scores from a grader that has been corrected."""

from collections import defaultdict
from collections.abc import Iterator

from ..core import InvalidError, Record
from ..core.actions import answer_in
from ..core.exam import exam_named
from ..core.grade import Asked, ReadingStore, reading_key
from ..core.record import Judged, Stepped
from ..core.runs import EpisodeKey
from ..grading.judge import for_a_judge, question_on, questions
from ..grading.versions import precedes
from ..report.as_graded import before_replay, keys_without_references
from ..runtime.gradings import trace_of
from ..runtime.replay import CannotReplayError, ReplayDiffersError, lacks_references, missing_events
from . import layout
from .replay import Replayer

_FIRST_WITH_REFERENCES = "2"
"""The first grader version that recorded references, and that stored the steps and the failures of a grade."""


def answer_faults(
    stored: layout.RunFile,
    key: EpisodeKey,
    record: Record,
    trace: layout.TraceFile,
    readings: ReadingStore,
    *,
    is_scored: bool,
    is_older: bool = False,
) -> Iterator[str]:
    """Yield the faults in the answers of an episode that was played to its end and graded.

    `is_older` says that an older grader graded it. The questions that such a grader had to ask are not known, so only
    those that it did ask are checked.
    """
    info = stored.run.info
    exam, used = exam_named(info.exam), info.rubric
    if used is None:
        yield "it has a judge, and no rubric"
        return
    is_adaptive = not exam.has_goals or "judge" in exam.evidence_on_answers
    if is_adaptive and not is_scored:  # Each question follows from the answers before it, and some are missing.
        return
    if info.judges_all:
        record = Record(for_a_judge(record.case), record.events)
    said = defaultdict[Asked, list[object]](list)
    for event in record.of(Judged):
        if answer := answer_in(event.reply, exam.judge_form):
            said[event.question, event.step].append(answer.model_dump(mode="json"))
    # Where an exam chooses its own questions, the regrade asks for them again.
    if is_adaptive and is_older:
        yield from _unmatched_answers(trace, [answer for answers in said.values() for answer in answers], stored)
        return
    if is_adaptive:
        asked = trace_of(readings, info, key, record).readings.put
    else:
        due = list(said) if exam.asks_own_questions or is_older else list(questions(record, used))
        asked = {reading_key(question_on(record, step, text, used)): (text, step) for text, step in due}
    is_answered = all(len(said[each]) > len(info.other_judges) for each in asked.values())
    if is_older and not is_scored and not exam.asks_own_questions:
        # A judge that failed partway through was never asked the questions after that.
        is_answered = is_answered and all(each in said for each in questions(record, used))
    if asked and is_answered and not is_scored and not exam.asks_own_questions:
        yield "it has no score, though the judge answered every question"
    for each in trace.readings:
        if each.reader.startswith("judge/") and (question := asked.get(each.evidence)):
            if each.reading in said[question]:
                said[question].remove(each.reading)
            else:
                kept = each.reading.get("answer", each.reading.get("score"))
                yield f"no reply of the judge gives the stored answer {kept!r} at step {question[1]}"
        elif each.reader.startswith("judge/"):
            yield "a stored answer is to a question that the judge was not asked"
    # The answers to a question that a corrected spec no longer asks are rightly unused.
    unused = (answers for each, answers in said.items() if each in asked.values() or not record.case.corrects)
    yield from _unused_answers(sum(map(len, unused)), stored)


def contradictions(
    stored: layout.RunFile, attempt: layout.Attempt, record: Record, trace: layout.TraceFile
) -> Iterator[str]:
    """Yield each way in which the rest of the bundle contradicts a grading that names an older grader."""
    exam, grading = stored.run.info.exam, attempt.gradings[-1]
    claimed, grade = grading.grader, grading.grade
    earlier = [launch.versions.get("grader", "") for launch in stored.launches[:1]]
    earlier += [each.grader for each in attempt.gradings[:-1]]
    has_later_fields = grade.steps or grade.failures or any(each.reference for each in record.of(Stepped))
    if later := next((version for version in earlier if precedes(claimed, version, exam)), None):
        yield f"it claims grader {claimed}, but the run was already using grader {later}"
    elif precedes(claimed, _FIRST_WITH_REFERENCES, exam) and has_later_fields:
        yield f"it claims grader {claimed}, but holds what only a later grader records"

    if problem := exam_named(exam).check_older_grade(grade):
        yield problem
    keys, read = keys_without_references(before_replay(record)), {each.evidence for each in trace.readings}
    unread = [str(step) for step, key in keys.items() if key not in read]
    if 0 < len(unread) < len(keys):
        yield f"the frame of step {', '.join(unread)} is not the one that was read"


def up_to_date(record: Record, replayer: Replayer) -> Record | str:
    """Return the record with all that the installed grader needs, or the reason why this machine cannot supply it.

    If the record has to be replayed, that is done in memory, and only in an environment that the replayer trusts.
    Raises `InvalidError` if the environment does not do what the record says.
    """
    if not lacks_references(record):
        return record
    case = replayer.trusted(record.case)
    if isinstance(case, str):
        return case
    try:
        return Record(record.case, [*record.events, *missing_events(Record(case, record.events))])
    except CannotReplayError as error:
        if isinstance(error.__cause__, ReplayDiffersError):
            raise InvalidError(str(error)) from None
        return str(error)


def _unmatched_answers(trace: layout.TraceFile, replies: list[object], stored: layout.RunFile) -> Iterator[str]:
    """Match the stored answers with the judge's replies, where the question behind each answer is not known."""
    for each in trace.readings:
        if each.reader.startswith("judge/") and each.reading in replies:
            replies.remove(each.reading)
        elif each.reader.startswith("judge/"):
            yield f"no reply of the judge gives the stored answer {each.reading.get('answer')!r}"
    yield from _unused_answers(len(replies), stored)


def _unused_answers(count: int, stored: layout.RunFile) -> Iterator[str]:
    # A launch that is killed may lose one answer whose reply it had just stored.
    if count > max(len(stored.launches) - 1, 0):
        yield f"its grade leaves out {count} of the judge's answers"
