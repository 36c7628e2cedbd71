"""Writes the prompt for one candidate of a revision: by rule, or by asking a model."""

from dataclasses import dataclass
from string import Template

from pydantic import Field, field_validator

from dualexam.core import Action, Conversation, Driver, InvalidError, Observation, Record, Reply, Text
from dualexam.core.actions import answer_in, tool_for
from dualexam.core.plugins import fill_template
from dualexam.core.record import Revised
from dualexam.core.secrets import scrub_message
from dualexam.providers.generators.inputs import with_other_words

from .last_shot import TOLD, WRITTEN, Arm, LastShot, task_of, words_of
from .questions import PROMPTS, wordings

_TRIES = 2
_MOST_CHARACTERS = 1000
_NEUTRAL_DIAGNOSIS = "it was carried out, and the last frame can be read"
"""The words that replace a diagnosis which would tell whether the target was shown."""


class Rewrite(Action):
    """Give the two parts of the new prompt."""

    operation: str = Field(description="What the actor does.")
    last_frame: str = Field(description="What the last frame should show.")

    @field_validator("operation", "last_frame")
    @classmethod
    def _is_a_sentence(cls, words: str) -> str:
        """Check the length here, because some providers refuse a schema that limits it."""
        if not 0 < len(words.strip()) <= _MOST_CHARACTERS:
            raise ValueError("empty or too long")
        return words.strip()


@dataclass(frozen=True)
class Brief:
    """All that is needed to write the prompt of one candidate."""

    original: Record
    shot: LastShot
    """The result of the original's last shot. It is diagnosed once, for all the candidates."""
    step: int
    arm: Arm
    candidate: int
    candidates: int

    def by_rule(self) -> Revised:
        """Return the candidate's prompt, written from the templates in `prompts/revisions.yaml`."""
        rules, turn = wordings("revisions")[self.original.case.spec.exam], self.candidate - 1
        used = words_of(self.original, self.step)
        if self.arm not in WRITTEN:
            sentences = {
                "answer-only": (used, self._filled(rules["answer"])),
                "new-seeds": (used,),
                "open-only": (self._filled("$Actor $operation."),),
            }
            return self._revised(Reply(), *sentences[self.arm])
        operations = rules["operations"].get(self.shot.diagnosis, rules["operations"]["other"])
        clauses = rules["told" if self.arm in TOLD else "untold"]
        return self._rewritten(Reply(), *(self._filled(each[turn % len(each)]) for each in (operations, clauses)))

    def by_model(self, driver: Driver) -> Revised:
        """Ask the run's agent to write the candidate's prompt. Raises `InvalidError` if no try gives a rewrite."""
        conversation = Conversation(
            id=f"{driver.key.id}/reviser",
            briefing=fill_template(PROMPTS / "reviser.txt"),
            tools=(tool_for(Rewrite),),
            observation=self._shown(),
            structured=True,
        )
        for _ in range(_TRIES):
            reply = driver.ask_agent(conversation)
            if rewrite := answer_in(reply, Rewrite):
                return self._rewritten(reply, rewrite.operation, rewrite.last_frame)
            said = reply.ending or reply.text or " ".join(call.arguments for call in reply.calls)
            error = InvalidError(f"the reviser gave no rewrite: {scrub_message(said)[:200]}")
            error.usage = reply.usage
            driver.record_failure(error)
        raise error

    @property
    def _known(self) -> dict[str, str]:
        """The parts of the task that this arm may know. The earlier prompts would give the target away."""
        task, is_told = task_of(self.original), self.arm in TOLD
        order = " ".join(f"({step}) {words_of(self.original, step)}" for step in range(1, self.step))
        return {
            "actor": task.actor,
            "operation": task.operation,
            "object": task.object,
            "target": task.target if is_told else "withheld",
            "order": order if is_told else "withheld",
            "diagnosis": _NEUTRAL_DIAGNOSIS if self.shot.is_legible and not is_told else self.shot.diagnosis,
        }

    def _shown(self) -> Observation:
        used, counts = words_of(self.original, self.step), {"candidate": self.candidate, "candidates": self.candidates}
        task = Text(text=fill_template(PROMPTS / "reviser-task.txt", **self._known, prompt=used, **counts))
        # The last frame may show the target, so only an arm that is told the target sees it.
        return (Text(text="The last frame:"), self.original.frames[-1], task) if self.arm in TOLD else (task,)

    def _filled(self, sentence: str) -> str:
        capitals = {name.capitalize(): words[:1].upper() + words[1:] for name, words in self._known.items()}
        return Template(sentence).substitute(self._known | capitals)

    def _rewritten(self, reply: Reply, operation: str, last_frame: str) -> Revised:
        """Join the two parts of a rewrite. If the operation did not fail, its old words are kept."""
        return self._revised(
            reply, words_of(self.original, self.step) if self.shot.is_legible else operation, last_frame
        )

    def _revised(self, reply: Reply, *sentences: str) -> Revised:
        cue = self.original.steps[self.step].cue
        assert cue is not None
        words = with_other_words(cue, " ".join(sentences), self.original.case.spec.instruction).prompt
        scan = {"could_name_target": self.arm in TOLD, "found": list(task_of(self.original).named_in(words))}
        notes = {"arm": self.arm, "candidate": self.candidate, **self._known, **scan}
        return Revised(step=self.step, prompt=words, reply=reply, notes=notes)
