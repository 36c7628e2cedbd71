"""Puts questions about a record to judges. A judge is any agent, and is never told whose frames it sees."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from string import Template
from typing import TypeVar

from pydantic import Field

from ..core import (
    Action,
    Case,
    Clip,
    Conversation,
    Frozen,
    Image,
    InvalidError,
    Observation,
    ReaderContext,
    Readings,
    Record,
    Reply,
    Settings,
    Text,
)
from ..core.actions import answer_in, tool_for
from ..core.base import digest
from ..core.grade import Asked, Judge, JudgeAnswer, Panel, Rubric
from ..core.models import OPERATIONAL
from ..core.plugins import shipped
from ..core.record import shot_of
from ..core.secrets import hide, scrub_message
from ..core.spec import Check, Timed
from ..loading.yaml_file import read_yaml
from .trace import changed_in_view, in_view, steps_asked, value_at

A = TypeVar("A", bound=Action)

_TRIES = 2
"""How many times a judge is asked before its lack of an answer makes the episode invalid."""


@dataclass
class FactQuestions:
    """The questions that a judge is asked for the `facts` checks of an episode."""

    change: list[Asked] = field(default_factory=list)
    """One question for each step that changes facts in view: whether the change is shown."""
    stay: list[Asked] = field(default_factory=list)
    """The questions on whether all else stayed as it was during a step."""
    kept: list[Asked] = field(default_factory=list)
    """One question for each step's changes that still hold, asked where they were last in view."""
    rest: list[Asked] = field(default_factory=list)
    """The question on whether everything that the script never changed is still as it was."""


class During(Frozen):
    """Some frames within a clip. They are named by index, since decoders differ in the pixels that they give."""

    clip: Clip
    indices: tuple[int, ...]


class Question(Frozen):
    """The evidence for `JudgeReader`: a question about one step, with the frames that the judge is shown."""

    text: str
    step: int
    prompt: str
    start: Image
    before: Image
    after: Image
    during: During | None = Field(default=None, exclude_if=lambda during: during is None)


@cache
def current_rubric() -> Rubric:
    """Return all that a new run tells its judges, besides a spec's own questions. A run keeps its own copy."""
    document = read_yaml(shipped("prompts") / "judge" / "rubric.yaml")
    return document.parse(Rubric, document.data)


def questions(record: Record, rubric: Rubric) -> Iterator[Asked]:
    """Yield every question that a record's checks put to a judge, each with its step."""
    spec, last = record.case.spec, len(record.steps) - 1
    judged = [check for check in spec.checks if spec.evidence_for(check) == "judge"]
    yield from ((text, step) for check in judged for step in steps_asked(check, last) for text in check.conditions)
    if any(check.facts for check in judged):
        asked = fact_questions(record, rubric)
        yield from (*asked.change, *asked.stay, *asked.kept, *asked.rest)


def questions_at(record: Record, rubric: Rubric, step: int) -> Iterator[tuple[Check, str]]:
    """Yield each check that has a verdict at this step, with the question that decides it."""
    asked, last = fact_questions(record, rubric), len(record.steps) - 1
    for check in record.case.spec.checks:
        if check.facts:
            yield from ((check, text) for text, at in getattr(asked, check.facts) if at == step)
        elif step in steps_asked(check, last) and not check.in_order:
            yield check, check.conditions[0]


def fact_questions(record: Record, rubric: Rubric) -> FactQuestions:
    """Return the questions that stand for the `facts` checks of a record."""
    asked, changed_at, seen_at = FactQuestions(), dict[str, int](), dict[str, int]()

    def filled(question: str, paths: list[str]) -> str:
        facts = "; ".join(fact_in_words(record, changed_at[path], path) for path in paths)
        return Template(question).safe_substitute(facts=facts or "none")

    for stepped in record.steps[1:]:
        step, visible = stepped.step, in_view(record, stepped.step)
        for path in visible:  # What changed out of view is first asked about when it comes back.
            if value_at(stepped.state, path) != value_at(record.steps[seen_at.get(path, 0)].state, path):
                changed_at[path] = step
            seen_at[path] = step
        if changes := changed_in_view(record, step):
            changed_at |= dict.fromkeys(changes, step)
            asked.change.append((filled(rubric.change, changes), step))
        if stepped.view and not stepped.view.may_leave:
            asked.stay.append((rubric.stay, step))
    together: dict[tuple[int, int], list[str]] = {}
    for path, step in changed_at.items():
        together.setdefault((step, seen_at[path]), []).append(path)
    asked.kept = [(filled(rubric.kept, paths), step) for (_, step), paths in together.items()]
    first = in_view(record, 0)
    if at_start := [each.step for each in record.steps[1:] if each.view and each.view.paths == first]:
        paths = [path for path in first if path in changed_at]
        asked.rest = [(filled(rubric.rest, paths), at_start[-1])]
    return asked


def fact_in_words(record: Record, step: int, path: str) -> str:
    """Return a fact's true value at a step, in words that a judge can check."""
    return record.steps[step].said.get(path) or f"{path} is {value_at(record.steps[step].state, path)}"


def for_a_judge(case: Case) -> Case:
    """Return the case with every check put to a judge. A written check becomes its `question`, or is left out."""
    spec = case.spec

    def converted(checks: tuple[Check, ...]) -> Iterator[Check]:
        for check in checks:
            if check.facts or spec.evidence_for(check) == "judge":
                yield check.model_copy(update={"evidence": "judge"})
            elif check.question:
                form = Timed(step=check.timed.step, holds=check.question) if check.timed else check.question
                yield check.model_copy(update={"evidence": "judge", check.form: form})

    checks = {"goals": tuple(converted(spec.goals)), "constraints": tuple(converted(spec.constraints))}
    return case.model_copy(update={"spec": spec.model_copy(update=checks)})


def judge_version(settings: Settings, rubric: Rubric) -> str:
    """Return a judge's version. It changes with the rubric, and with any setting that may change the answers."""
    chosen = hide(settings.model_dump(mode="json", exclude=set(OPERATIONAL)))
    return f"judge/{digest(rubric.model_dump(), chosen)[:16]}"


def question_on(record: Record, step: int, text: str, rubric: Rubric) -> Question:
    """Return a question about one step of a record, with its frames."""
    cue, (before, after) = record.steps[step].cue, record.frames[step - 1 : step + 1]
    during = None
    if rubric.frames_during and (shot := shot_of(record, step)):
        parts, span = rubric.frames_during + 1, shot.last - shot.first + 1
        indices = sorted({shot.first + span * part // parts for part in range(1, parts)} - {shot.last})
        during = During(clip=shot.clip, indices=tuple(indices)) if indices else None
    prompt = cue.prompt if cue else ""
    return Question(
        text=text, step=step, prompt=prompt, start=record.frames[0], before=before, after=after, during=during
    )


class JudgeReader:
    """A reader that puts a question to one judge."""

    reading = JudgeAnswer

    def __init__(self, judge: Judge, rubric: Rubric) -> None:
        self.version, self._ask, self._rubric = judge.version, judge.ask, rubric

    def read(self, evidence: Question) -> JudgeAnswer:
        """Ask the judge. Raises `InvalidError` if it gives no answer, or if only stored answers may be used."""
        if self._ask is None:
            raise InvalidError(f"the judge's answer on the frames of step {evidence.step} is not stored")
        conversation = Conversation(
            id=evidence.start.sha256,
            briefing=self._rubric.briefing,
            tools=(tool_for(JudgeAnswer),),
            observation=_shown(evidence),
            structured=True,
        )
        hint = " (one with no structured output needs `actions: json`)"
        return ask_until_answered(
            JudgeAnswer, partial(self._ask, (evidence.text, evidence.step), conversation), "verdict", hint
        )


def votes_on(question: Question, panel: Panel, context: ReaderContext) -> list[JudgeAnswer]:
    """Return each judge's answer to a question, asking those whose answer is not stored."""
    return [context.read(JudgeReader(judge, panel.rubric), question) for judge in panel.judges]


def with_answers(readings: Readings, record: Record, asked: Iterable[Asked], context: ReaderContext) -> Readings:
    """Return the readings with the judges' answers to these questions. Raises `InvalidError` if there is no judge."""
    panel = context.needed_panel()
    for text, step in dict.fromkeys(asked):
        readings.votes[text, step] = votes_on(question_on(record, step, text, panel.rubric), panel, context)
        readings.answers[text, step] = majority(readings.votes[text, step])
    return replace(readings, rubric=panel.rubric)


def ask_until_answered(kind: type[A], ask: Callable[[], Reply], what: str, hint: str = "") -> A:
    """Return a judge's answer of this kind, asking again if a reply has none. Raises `InvalidError` if none comes.

    `what` names the answer in the error message, and `hint` is added to that message.
    """
    for _ in range(_TRIES):
        reply = ask()
        if answer := answer_in(reply, kind):
            return answer
    if reply.ending == "output_limit":
        raise InvalidError(f"the judge's replies were cut off before a {what}. Raise its `max_tokens`, and resume")
    last = reply.ending or reply.text or " ".join(call.arguments for call in reply.calls)
    raise InvalidError(f"the judge gave no {what} in {_TRIES} replies{hint}. The last: {scrub_message(last)[:200]}")


def majority(votes: Sequence[JudgeAnswer]) -> JudgeAnswer:
    """Return the answer that has more than half of all votes, or `unknown` if none has."""
    if len(votes) == 1:
        return votes[0]
    counts = Counter(vote.answer for vote in votes)
    ((answer, count),) = counts.most_common(1)
    tally = ", ".join(f"{count} {answer}" for answer, count in counts.most_common())
    if 2 * count <= len(votes):
        return JudgeAnswer(answer="unknown", reason=f"no majority: {tally}")
    return JudgeAnswer(answer=answer, reason=f"{tally}: {next(vote.reason for vote in votes if vote.answer == answer)}")


def _shown(question: Question) -> Observation:
    """Return the observation with which a judge is asked a question."""
    during: Observation = ()
    if question.during:
        from ..media.video import frames_at

        during = (Text(text="Frames during it:"), *frames_at(question.during.clip, question.during.indices))
    return (
        Text(text="The first frame:"),
        question.start,
        Text(text=f"The frame before step {question.step}:"),
        question.before,
        Text(text=f"Step {question.step} asked for: {question.prompt}"),
        *during,
        Text(text="The frame after it:"),
        question.after,
        Text(text=f"The question: {question.text}"),
    )
