"""The delayed-reveal suite's block of a spec, and its options in a config."""

from pydantic import Field

from dualexam.core import Environment, Frozen, Spec
from dualexam.core.base import JsonObject, is_a
from dualexam.core.reveal import GAP, REVEAL, Hidden, Task
from dualexam.core.spec import script_lengths

from ..last_shot import RevisionOptions, TaskSpec


class RevealOptions(RevisionOptions):
    """The keys in a config that the delayed-reveal suite takes."""

    one_take: bool = Field(default=False, description="Whether the generator makes the three shots as one clip.")
    second_judge: JsonObject | str | None = Field(
        default=None, description="A judge that rereads the last frames, and has no vote."
    )


class RevealBlock(Frozen):
    """A spec's `reveal`. With an environment it is empty."""

    task: Task | None = Field(
        default=None, description="On a photo, what the last shot does and shows. With an environment, leave it out."
    )

    def fault(self, spec: Spec, environment: type[Environment]) -> str | None:
        """Return why the block does not fit the rest of its spec, or None if it does."""
        if script_lengths(spec) != {REVEAL}:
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


class RevealSpec(TaskSpec):
    """A spec of the delayed-reveal suite."""

    last_shot_steps = 1
    reveal: RevealBlock

    @property
    def written_task(self) -> Task | None:
        return self.reveal.task
