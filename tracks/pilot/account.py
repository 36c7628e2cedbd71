"""The account of a coupled episode, which its grade stores as `details`, and its rates and curves."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import correlation, fmean
from typing import Literal

from pydantic import Field

from dualexam.core import ExamOptions, Frozen, Verdict
from dualexam.stats.intervals import Z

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


Steps = Sequence[Sequence[Verdict]]
"""Each step's checks, from step 1."""
FEWEST_MODELS = 5


def consistency(steps: Steps) -> float | None:
    """Passed over applicable checks, averaged over the steps that have any."""
    applicable = ([each for each in step if each != "inapplicable"] for step in steps)
    shares = [step.count("pass") / len(step) for step in applicable if step]
    return fmean(shares) if shares else None


def supported(steps: Steps) -> tuple[float | None, float | None]:
    """The share that passed with unknowns left out, and the share of the applicable checks that this covers."""
    counts = Counter(verdict for step in steps for verdict in step)
    assessed = counts["pass"] + counts["fail"]
    applicable = assessed + counts["unknown"]
    return counts["pass"] / assessed if assessed else None, assessed / applicable if applicable else None


def falling(losses: Sequence[int], total: int, length: int) -> list[float] | None:
    """At each step from 0: 1 less the losses so far, given by their steps, over the total."""
    return [1 - sum(loss <= step for loss in losses) / total for step in range(length + 1)] if total else None


def falling_state_curve(steps: Steps, length: int) -> list[float] | None:
    failures = [number for number, step in enumerate(steps, 1) for verdict in step if verdict == "fail"]
    return falling(failures, len(failures) + sum(step.count("pass") for step in steps), length)


def prediction(scores: Sequence[float], successes: Sequence[float]) -> tuple[float, float, float] | None:
    """Pearson's r over models, with Fisher's 95% interval. None for too few, or if either does not vary."""
    if len(scores) < FEWEST_MODELS or min(max(each) - min(each) for each in (scores, successes)) < 1e-9:
        return None
    r = correlation(scores, successes)
    centre, half = math.atanh(max(min(r, 1 - 1e-12), 1e-12 - 1)), Z / math.sqrt(len(scores) - 3)
    return r, math.tanh(centre - half), math.tanh(centre + half)


REFERENCE, ORACLE, REPLAY = "reference", "oracle", "replay"
"""The matched runs: the agent on true frames; the oracle's actions, and the agent's own again, in the generator."""


class PilotOptions(ExamOptions):
    """The pilot's own keys in a config."""

    matched: bool = Field(default=False, description="Also plays the runs that tell whose fault a failure was.")
