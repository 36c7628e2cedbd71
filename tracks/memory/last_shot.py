"""The last shot of reveal and persist: its task, the prompts that may give it away, and the ways to revise it."""

from typing import ClassVar, Literal, get_args

from pydantic import Field, field_validator

from dualexam.core import ExamOptions, Frozen, Record, Spec
from dualexam.core.base import JsonObject
from dualexam.core.record import Revised
from dualexam.core.reveal import Task
from dualexam.providers.generators.inputs import action_words

Arm = Literal["rewrite", "answer-only", "new-seeds", "open-only", "target-withheld"]
"""A way of writing the prompt from which the last shot is drawn again."""
Selector = Literal["oracle", "target-blind"]
"""A way of choosing which of an original and its candidates to keep."""
ARMS: tuple[Arm, ...] = get_args(Arm)
SELECTORS: tuple[Selector, ...] = get_args(Selector)
TOLD: tuple[Arm, ...] = ("rewrite", "answer-only")
"""The arms whose prompts could name the target."""
WRITTEN: tuple[Arm, ...] = ("rewrite", "target-withheld")
"""The arms whose prompts a reviser writes."""


class Revision(Frozen):
    """A config's `revise`."""

    candidates: int = Field(default=5, ge=1, le=100, description="How often each arm draws the last shot again.")
    arms: tuple[Arm, ...] = Field(default=ARMS, min_length=1)
    """The ways of prompting to compare."""
    selectors: tuple[Selector, ...] = Field(default=SELECTORS, min_length=1)
    """The ways of choosing which shot to keep."""

    @field_validator("arms", "selectors")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))

    def variants(self, arm: Arm) -> list[str]:
        """Return the variant name of each of an arm's candidates."""
        return [f"{arm}/{number}" for number in range(1, self.candidates + 1)]


class RevisionOptions(ExamOptions):
    """The keys in a config that reveal and persist both take."""

    revise: Revision | None = None
    """The settings for drawing the last shot again with revised prompts."""


class TaskSpec(Spec):
    """A spec whose last shot carries out a task."""

    last_shot_steps: ClassVar[int]
    """How many of the script's steps make up the last shot."""

    @property
    def written_task(self) -> Task | None:
        """The task that a spec on a photo states. An environment gives its own."""
        return None


class LastShot(Frozen):
    """The result of an episode's last shot, which its grade stores as `details.last_shot`."""

    diagnosis: str
    """The diagnosis of this shot alone."""
    is_legible: bool
    """Whether it did as it was asked and can be read, whatever it shows. A target-blind selector knows only this."""
    chance: float | None
    """The probability that a guess is right."""
    named: tuple[str, ...]
    """The words of its prompt that name the target."""

    @property
    def is_right(self) -> bool:
        """Whether the shot shows the target."""
        return self.diagnosis == "correct"


def task_of(record: Record) -> Task:
    """Return an episode's task, from its spec or else from its environment's first state."""
    spec = record.case.spec
    assert isinstance(spec, TaskSpec)
    return spec.written_task or Task.model_validate(record.steps[0].state["task"])


def locked_steps(spec: Spec, steps: int) -> int:
    """Return how many of a script's `steps` come before its last shot, and so are never drawn again."""
    assert isinstance(spec, TaskSpec)
    return steps - spec.last_shot_steps


def is_candidate(record: Record) -> bool:
    """Return whether an episode is a revision's candidate. Only its last shot is read: the rest are its parent's."""
    return bool(record.of(Revised))


def words_of(record: Record, step: int) -> str:
    """Return a step's prompt, without the spec's instruction."""
    cue = record.steps[step].cue
    return action_words(cue, record.case.spec.instruction) if cue else ""


def details_of(record: Record, diagnosis: str, is_legible: bool, chance: float | None) -> JsonObject:
    """Return a grade's details: the target, the words of each prompt that name it, and the last shot's result."""
    task, last = task_of(record), locked_steps(record.case.spec, len(record.steps) - 1) + 1
    named = {each.step: task.named_in(each.cue.prompt) for each in record.steps if each.cue}
    shot = LastShot(diagnosis=diagnosis, is_legible=is_legible, chance=chance, named=named[last])
    return {
        "target": task.target,
        "named": {str(step): list(words) for step, words in named.items() if words},
        "last_shot": shot.model_dump(mode="json"),
    }
