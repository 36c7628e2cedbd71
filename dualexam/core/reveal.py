"""Delayed reveal: what a spec says of itself, and what an environment's probes and state must hold."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from .shapes import is_a
from .tasks import Task, steps_of
from .words import Frozen

if TYPE_CHECKING:
    from .environment import Environment
    from .spec import Spec

SETUP, GAP, REVEAL = 1, 2, 3
"""The steps."""
Diagnosis = Literal[
    "correct",
    "bad setup",
    "leaked",
    "never opened",
    "opened but unreadable",
    "opened onto the wrong state",
    "scene lost",
]
Sight = Literal["seen", "unseen"]
Contents = dict[str, int]
"""How many there are of each kind of thing."""


class Hideout(Frozen):
    """What can be seen of one container."""

    cover: Literal["open", "closed"]
    lining: Sight
    floor: Literal["bare", "covered"]
    """By anything at all, so that a thing of no known kind does not pass for nothing."""
    things: Contents


class Hiding(Frozen):
    """The base of `Seen`."""

    hideouts: dict[str, Hideout]
    in_sight: dict[str, Sight]
    """Each kind of thing, and the lining, anywhere in the scene."""


class Hidden(Hiding):
    """The base of `State`."""

    contents: dict[str, Contents]
    """By hideout, through its cover."""
    asked: str
    """The hideout that the last shot opens."""
    task: Task


class Reveal(Frozen):
    """A spec's `reveal`. With an environment it is empty."""

    task: Task | None = Field(default=None, description="On a photo: what the last shot does, and its answer.")

    def fault(self, spec: "Spec", environment: "type[Environment]") -> str | None:
        """Why it does not fit the rest of its spec."""
        if steps_of(spec) != {REVEAL}:
            return "its script must have three steps: the setup, the gap and the reveal"
        if not spec.photo:
            if not is_a(environment.State, Hidden):
                return f"the `State` of {spec.environment} does not extend dualexam.core.reveal.Hidden"
            return "its environment gives the `task`, so write `reveal: {}`" if self.task else None
        if not (self.task and self.task.others):
            return "on a photo it needs a `task`, with its `operation`, `object`, `target` and `others`"
        assert isinstance(spec.script, tuple)
        for shot, step in (("gap", GAP), ("reveal", REVEAL)):
            if found := self.task.named_in(f"{spec.instruction} {spec.script[step - 1].prompt}"):
                return f"the instruction or the {shot}'s prompt gives the answer away with {found[0]!r}. Reword it"
        return None
