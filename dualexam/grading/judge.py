"""Puts a question about one step to a judge, which is any agent. It is never told whose frames they are."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from pydantic import Field, field_validator

from ..core import Action, Clip, Conversation, Frozen, Image, InvalidError, Observation, Record, Reply, Settings, Text
from ..core.actions import answer_in, tool_for
from ..core.record import Testimony
from ..core.rubric import Rubric
from ..core.secrets import hide, scrub_message
from ..core.settings import OPERATIONAL
from ..core.shots import shot_of
from ..core.words import digest

A = TypeVar("A", bound=Action)
_TRIES = 2


class During(Frozen):
    """Frames of a clip by their index, since decoders differ in the pixels that they give."""

    clip: Clip
    indices: tuple[int, ...]


class Question(Frozen):
    text: str
    step: int
    prompt: str
    start: Image
    before: Image
    after: Image
    during: During | None = Field(default=None, exclude_if=lambda during: during is None)


Ask = Callable[[Question, Conversation], Reply]


class Verdict(Action, Testimony):
    """Give your answer to the question."""

    reason: str
    answer: Literal["yes", "no", "unknown"]

    @field_validator("answer", mode="before")
    @classmethod
    def _in_any_case(cls, answer: object) -> object:
        word = answer.strip().lower() if isinstance(answer, str) else None
        return {"pass": "yes", "fail": "no"}.get(word, word) if word else answer


def judge_version(settings: Settings, rubric: Rubric) -> str:
    """Changes with the rubric and with whatever may change the judge's answers."""
    chosen = hide(settings.model_dump(mode="json", exclude=set(OPERATIONAL)))
    return f"judge/{digest(rubric.model_dump(), chosen)[:16]}"


def question_on(record: Record, step: int, text: str, rubric: Rubric) -> Question:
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
    reading = Verdict

    def __init__(self, version: str, rubric: Rubric, ask: Ask | None) -> None:
        """Without `ask`, only stored readings can be used."""
        self.version, self._rubric, self.ask = version, rubric, ask

    def read(self, evidence: Question) -> Verdict:
        if self.ask is None:
            raise InvalidError(f"the judge's answer on the frames of step {evidence.step} is not stored")
        conversation = Conversation(
            id=evidence.start.sha256,
            briefing=self._rubric.briefing,
            tools=(tool_for(Verdict),),
            observation=_shown(evidence),
            structured=self._rubric.version > 1,
        )
        hint = " (one with no structured output needs `actions: json`)"
        return obtain(Verdict, partial(self.ask, evidence, conversation), "verdict", hint)


def obtain(kind: type[A], ask: Callable[[], Reply], what: str, hint: str = "") -> A:
    """Asks a judge again if its reply holds no answer of this kind."""
    for _ in range(_TRIES):
        reply = ask()
        if answer := answer_in(reply, kind):
            return answer
    if reply.ending == "output_limit":
        raise InvalidError(f"the judge's replies were cut off before a {what}. Raise its `max_tokens`, and resume")
    last = reply.ending or reply.text or " ".join(call.arguments for call in reply.calls)
    raise InvalidError(f"the judge gave no {what} in {_TRIES} replies{hint}. The last: {scrub_message(last)[:200]}")


@dataclass(frozen=True)
class Panel:
    """One judge, or several that vote."""

    rubric: Rubric
    judges: Sequence[JudgeReader]


def majority(votes: Sequence[Verdict]) -> Verdict:
    """Yes or no takes more than half of all the votes."""
    if len(votes) == 1:
        return votes[0]
    counts = Counter(vote.answer for vote in votes)
    ((answer, count),) = counts.most_common(1)
    tally = ", ".join(f"{count} {answer}" for answer, count in counts.most_common())
    if 2 * count <= len(votes):
        return Verdict(answer="unknown", reason=f"no majority: {tally}")
    return Verdict(answer=answer, reason=f"{tally}: {next(vote.reason for vote in votes if vote.answer == answer)}")


def _shown(question: Question) -> Observation:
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
