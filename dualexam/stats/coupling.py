"""The coupled pilot's rates and curves, from one episode's verdicts. All run from 0 to 1."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import correlation, fmean

from ..core import Verdict
from .intervals import Z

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


def state_curve(steps: Steps, length: int) -> list[float] | None:
    failures = [number for number, step in enumerate(steps, 1) for verdict in step if verdict == "fail"]
    return falling(failures, len(failures) + sum(step.count("pass") for step in steps), length)


def prediction(scores: Sequence[float], successes: Sequence[float]) -> tuple[float, float, float] | None:
    """Pearson's r over models, with Fisher's 95% interval. None for too few, or if either does not vary."""
    if len(scores) < FEWEST_MODELS or min(max(each) - min(each) for each in (scores, successes)) < 1e-9:
        return None
    r = correlation(scores, successes)
    centre, half = math.atanh(max(min(r, 1 - 1e-12), 1e-12 - 1)), Z / math.sqrt(len(scores) - 3)
    return r, math.tanh(centre - half), math.tanh(centre + half)
