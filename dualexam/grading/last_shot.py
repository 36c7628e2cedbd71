"""What reveal and persist share: a task, prompts that may give it away, and a last shot that can be drawn again."""

from ..core import Record, Spec
from ..core.prompts import action_words
from ..core.record import Revised
from ..core.revision import LastShot
from ..core.tasks import Task
from ..core.words import JsonObject


def task_of(record: Record) -> Task:
    spec = record.case.spec
    own = spec.reveal or spec.persist
    return (own and own.task) or Task.model_validate(record.steps[0].state["task"])


def locked_steps(spec: Spec, steps: int) -> int:
    """Those before the last shot, which in persist is a return and the hold after it."""
    return steps - (2 if spec.persist else 1)


def is_candidate(record: Record) -> bool:
    """Then only its last shot is read: the others are its parent's."""
    return bool(record.of(Revised))


def words_of(record: Record, step: int) -> str:
    """Its prompt, without the spec's instruction."""
    cue = record.steps[step].cue
    return action_words(cue, record.case.spec.instruction) if cue else ""


def details_of(record: Record, diagnosis: str, is_legible: bool, chance: float | None) -> JsonObject:
    """The last shot, and by step the words of each prompt that name the target."""
    task, last = task_of(record), locked_steps(record.case.spec, len(record.steps) - 1) + 1
    named = {each.step: task.named_in(each.cue.prompt) for each in record.steps if each.cue}
    shot = LastShot(diagnosis=diagnosis, is_legible=is_legible, chance=chance, named=named[last])
    return {
        "target": task.target,
        "named": {str(step): list(words) for step, words in named.items() if words},
        "last_shot": shot.model_dump(mode="json"),
    }
