"""Puts a question about one step to a judge, which is any agent. It is never told whose frames they are."""

from collections.abc import Callable
from typing import Literal

from pydantic import ValidationError

from ..core import Action, Conversation, Frozen, Image, InvalidError, Reply, Settings, Text
from ..core.actions import tool_for
from ..core.secrets import scrub_message
from ..core.settings import OPERATIONAL
from ..core.shipped import prompt
from ..core.words import digest

_TRIES = 2


class Question(Frozen):
    text: str
    step: int
    prompt: str
    start: Image
    before: Image
    after: Image


class Verdict(Action):
    """Give your answer to the question."""

    reason: str
    answer: Literal["yes", "no", "unknown"]


def judge_version(settings: Settings) -> str:
    """Changes with the rubric and with whatever may change the judge's answers."""
    chosen = settings.model_dump(mode="json", exclude=set(OPERATIONAL))
    return f"judge/{digest(prompt('wm', 'judge'), chosen)[:16]}"


class JudgeReader:
    reading = Verdict

    def __init__(self, version: str, ask: Callable[[Question, Conversation], Reply] | None) -> None:
        """Without `ask`, only stored readings can be used."""
        self.version, self._ask = version, ask

    def read(self, evidence: Question) -> Verdict:
        if self._ask is None:
            raise InvalidError("the judge's answer is not stored")
        observation = (
            Text(text="The first frame:"),
            evidence.start,
            Text(text=f"The frame before step {evidence.step}:"),
            evidence.before,
            Text(text=f"Step {evidence.step} asked for: {evidence.prompt}\nThe frame after it:"),
            evidence.after,
            Text(text=f"The question: {evidence.text}"),
        )
        conversation = Conversation(
            id=evidence.start.sha256,
            briefing=prompt("wm", "judge"),
            tools=(tool_for(Verdict),),
            observation=observation,
        )
        for _ in range(_TRIES):
            reply = self._ask(evidence, conversation)
            if reply.ending is None and [call.name for call in reply.calls] == [Verdict.name]:
                try:
                    return Verdict.model_validate_json(reply.calls[0].arguments)
                except ValidationError:
                    continue
        problem = f"the judge gave no verdict in {_TRIES} replies (one that makes no tool calls needs `actions: json`)"
        raise InvalidError(f"{problem}. The last: {scrub_message(reply.text)[:200]}")
