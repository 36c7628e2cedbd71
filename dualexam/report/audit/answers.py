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
) -> Iterator[str]:
    """For an episode that was played to its end and graded."""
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
    if is_memory:
        asked = trace_of(readings, info, key, record).readings.put
    else:
        due = list(said) if own_grading(info.exam) else list(questions(record, used))
        asked = {reading_key(question_on(record, step, text, used)): (text, step) for text, step in due}
    is_answered = all(len(said[each]) > len(info.other_judges) for each in asked.values())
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
    # A launch that is killed may lose one answer whose reply it had just stored.
    if (unused := sum(map(len, said.values()))) > max(len(stored.launches) - 1, 0):
        yield f"its grade leaves out {unused} of the judge's answers"
