"""The persistence suite's block of a spec, and the loops that its script is made of."""

from typing import NamedTuple

from pydantic import Field

from dualexam.core import Environment, Frozen, Spec
from dualexam.core.base import is_a
from dualexam.core.persist import RETURNS, Lasting
from dualexam.core.reveal import Task, Words
from dualexam.core.spec import script_lengths

from ..last_shot import TaskSpec

SCENE, EVENT = "scene-preservation", "event-continuation"
"""The suite's two axes. Each is a category."""


class Loop(NamedTuple):
    """The step numbers of one loop: the hold before it, then turning away, staying away, turning back and holding."""

    before: int
    turn: int
    away: int
    back: int
    hold: int


def loops_in(steps: int) -> list[Loop]:
    """Return the loops of a script that has this many steps."""
    return [Loop(*range(before, before + 5)) for before in range(1, steps, 4)]


class PersistBlock(Frozen):
    """A spec's `persist`. With an environment it is empty."""

    subject: Words | None = Field(default=None, description="On a photo, what must leave the view and come back.")
    target: Words | None = Field(default=None, description="On a photo, what the subject should show when it is back.")
    event: Words | None = Field(default=None, description="On a photo, what continues, such as `the onion is chopped`.")

    @property
    def task(self) -> Task | None:
        """The task that the block states, or None if it lacks a subject or a target."""
        if self.subject is None or self.target is None:
            return None
        return Task(actor="the camera", operation=RETURNS, object=self.subject, target=self.target)

    def fault(self, spec: Spec, environment: type[Environment]) -> str | None:
        """Return why the block does not fit the rest of its spec, or None if it does."""
        if spec.category not in (SCENE, EVENT):
            return f"its `category` must be one of the two axes: {SCENE} or {EVENT}"
        if any(length < 5 or length % 4 != 1 for length in script_lengths(spec)):
            return "its script must be a hold, and then four steps for each loop: turn away, hold, turn back, hold"
        if not spec.photo:
            if not is_a(environment.State, Lasting):
                return f"the `State` of {spec.environment} does not extend dualexam.core.persist.Lasting"
            return "its environment gives all this, so write `persist: {}`" if self != PersistBlock() else None
        if self.task is None:
            return "on a photo it needs a `subject` and a `target`"
        if (self.event is None) == (spec.category == EVENT):
            return f"a spec of {EVENT} has an `event`, and one of {SCENE} has none"
        return None


class PersistSpec(TaskSpec):
    """A spec of the persistence suite. Its last shot is a return and the hold after it."""

    last_shot_steps = 2
    persist: PersistBlock

    @property
    def written_task(self) -> Task | None:
        return self.persist.task
