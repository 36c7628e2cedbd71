"""Checks a judge's stored answers, which are what is graded, against its replies to the same questions."""

from collections import defaultdict
from collections.abc import Iterator

from ...core import Action, Record
from ...core.actions import answer_in
from ...core.record import Judged
from ...core.rubric import rubric
from ...exams.marking import trace_of
from ...grading.judge import Verdict, question_on
from ...grading.questions import Asked, for_a_judge, questions
from ...grading.readings import ReadingStore, own_grading, reading_key
from ...store import EpisodeKey
from . import layout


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

    If its grader `is_older`, the questions that it was due to ask are not known, so those that it did ask are checked.
    """
    info = stored.run.info
    used = info.rubric or rubric(1)
    is_memory = record.case.spec.track == "memory"
    if is_memory and not is_scored:  # Each question follows from the answers before it, and some are lacking.
        return
    if info.judges_all:
        record = Record(for_a_judge(record.case), record.events)
    form: type[Action] = Verdict
    if info.exam == "revisit":
        from ...grading.revisit.rating import Rating

        form = Rating
    said = defaultdict[Asked, list[object]](list)
    for event in record.of(Judged):
        if answer := answer_in(event.reply, form):
            said[event.question, event.step].append(answer.model_dump(mode="json"))
    # The pilot and the memory suites choose their own questions, which the regrade asks for again.
    if is_memory and is_older:
        yield from _unmatched_answers(trace, [answer for answers in said.values() for answer in answers], stored)
        return
    if is_memory:
        asked = trace_of(readings, info, key, record).readings.put
    else:
        due = list(said) if own_grading(info.exam) or is_older else list(questions(record, used))
        asked = {reading_key(question_on(record, step, text, used)): (text, step) for text, step in due}
    is_answered = all(len(said[each]) > len(info.other_judges) for each in asked.values())
    if is_older and not is_scored and not own_grading(info.exam):
        # A judge that failed partway through was never asked the questions after that.
        is_answered = is_answered and all(each in said for each in questions(record, used))
    if asked and is_answered and not is_scored and not own_grading(info.exam):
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
    yield from _unused_answers(sum(map(len, said.values())), stored)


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
