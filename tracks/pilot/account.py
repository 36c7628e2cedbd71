"""The account of a coupled episode, which its grade stores as `details`, and the statistics that are made from it."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import correlation, fmean
from typing import Literal

from pydantic import Field

from dualexam.core import ExamOptions, Frozen, Verdict
from dualexam.stats.intervals import Z

WINDOW = 2
"""The number of actions after a discrepancy within which a response counts."""
Response = Literal["retry", "check", "correction"]

FEWEST_MODELS = 5
"""The fewest models over which a correlation is reported."""
REFERENCE, ORACLE, REPLAY = "reference", "oracle", "replay"
"""The variants that are the matched runs.

In `reference` the agent plays on true frames. In `oracle` and `replay` the generator draws the oracle's actions, and
the agent's own actions again.
"""
Steps = Sequence[Sequence[Verdict]]
"""The verdicts of each step's checks, from step 1."""


class Checked(Frozen):
    """The verdicts of one step: whether its change is shown, and whether all else stays."""

    effect: Verdict = "inapplicable"
    preservation: Verdict = "inapplicable"
    is_change: bool = False
    """Whether the shadow changed."""

    @property
    def verdicts(self) -> tuple[Verdict, Verdict]:
        """The verdicts on effect and on preservation."""
        return self.effect, self.preservation


class Discrepancy(Frozen):
    """A step at which the picture newly differs from the shadow, with the agent's response and any repair."""

    step: int
    facts: tuple[str, ...]
    is_eligible: bool
    """Whether a whole `WINDOW` of steps follows it, so that it counts toward the rates."""
    response: Response | None = None
    response_step: int | None = None
    repair_step: int | None = None


class Account(Frozen):
    """All that happened in a coupled episode, in the picture and in the shadow."""

    steps: tuple[Checked, ...]
    """The verdicts of each step, from step 1."""
    discrepancies: tuple[Discrepancy, ...]
    unprompted: tuple[bool, ...]
    """Whether what followed would have counted as a response, for each step that has no discrepancy."""
    pictured: bool = False
    """Whether the frames show the goal reached, with no constraint broken."""
    achieved: bool | None = None
    """Whether the shadow reached the goal with no constraint broken. It is None if there is no shadow."""
    left_truth: int | None = None
    """The first step at which a fact in the picture differs from the shadow."""
    went_wrong: int | None = None
    """The step of the agent's first mistake on a right picture. It is looked for only in matched runs."""


class PilotOptions(ExamOptions):
    """The pilot's own keys in a config."""

    matched: bool = Field(
        default=False, description="Whether to also play the runs that show whose fault a failure was."
    )


def consistency(steps: Steps) -> float | None:
    """Return the share of applicable checks that passed, averaged over the steps that have any."""
    applicable = ([each for each in step if each != "inapplicable"] for step in steps)
    shares = [step.count("pass") / len(step) for step in applicable if step]
    return fmean(shares) if shares else None


def supported(steps: Steps) -> tuple[float | None, float | None]:
    """Return the share of known verdicts that passed, and the share of applicable checks whose verdict is known."""
    counts = Counter(verdict for step in steps for verdict in step)
    assessed = counts["pass"] + counts["fail"]
    applicable = assessed + counts["unknown"]
    return counts["pass"] / assessed if assessed else None, assessed / applicable if applicable else None


def falling(losses: Sequence[int], total: int, length: int) -> list[float] | None:
    """Return, for each step from 0 to `length`, 1 minus the losses so far over the total.

    `losses` has the step of each loss. Return None if the total is 0.
    """
    return [1 - sum(loss <= step for loss in losses) / total for step in range(length + 1)] if total else None


def falling_state_curve(steps: Steps, length: int) -> list[float] | None:
    """Return the `falling` curve whose losses are the failed checks, out of all that passed or failed."""
    failures = [number for number, step in enumerate(steps, 1) for verdict in step if verdict == "fail"]
    return falling(failures, len(failures) + sum(step.count("pass") for step in steps), length)


def prediction(scores: Sequence[float], successes: Sequence[float]) -> tuple[float, float, float] | None:
    """Return Pearson's r over models, and the two ends of Fisher's 95% interval.

    Return None if there are too few models, or if either list does not vary.
    """
    if len(scores) < FEWEST_MODELS or min(max(each) - min(each) for each in (scores, successes)) < 1e-9:
        return None
    r = correlation(scores, successes)
    centre, half = math.atanh(max(min(r, 1 - 1e-12), 1e-12 - 1)), Z / math.sqrt(len(scores) - 3)
    return r, math.tanh(centre - half), math.tanh(centre + half)
