"""What is made of a coupled episode: a grade's `details`."""

from typing import Literal

from ...core import Frozen, Verdict

WINDOW = 2
"""The actions after a discrepancy within which a response counts."""
Response = Literal["retry", "check", "correction"]


class Checked(Frozen):
    effect: Verdict = "inapplicable"
    preservation: Verdict = "inapplicable"
    is_change: bool = False
    """Whether the shadow changed."""

    @property
    def verdicts(self) -> tuple[Verdict, Verdict]:
        return self.effect, self.preservation


class Discrepancy(Frozen):
    step: int
    facts: tuple[str, ...]
    is_eligible: bool
    response: Response | None = None
    response_step: int | None = None
    repair_step: int | None = None


class Account(Frozen):
    steps: tuple[Checked, ...]
    """From step 1."""
    discrepancies: tuple[Discrepancy, ...]
    unprompted: tuple[bool, ...]
    """For each step with no discrepancy: whether what followed would have counted as a response."""
    pictured: bool = False
    """Whether the frames show the goal reached, with no constraint broken."""
    achieved: bool | None = None
    """The same, in the shadow."""
    left_truth: int | None = None
    went_wrong: int | None = None
    """The agent's first mistake on a right picture. It is looked for only in matched runs."""
