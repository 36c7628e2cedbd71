"""The result of grading one episode."""

from typing import Literal

from pydantic import Field, JsonValue

from .words import Ending, Frozen, JsonObject, Outcome, ReasonCode, Verdict, WithReasonCode

FailureType = Literal[
    "missed change",
    "unrequested change",
    "added object",
    "missing object",
    "identity",
    "scenery",
    "continuity",
    "rule",
    "lost scene",
    "late",
]
Outline = tuple[tuple[float, float], ...]
"""A polygon, in shares of a frame's width and height."""


def _is_none(value: object) -> bool:
    return value is None


class CheckResult(Frozen):
    check: str
    step: int | None = None
    """The step that settled the verdict."""
    verdict: Verdict
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The first fact that was read wrong, with `expected` and `seen`."""
    expected: JsonValue = Field(default=None, exclude_if=_is_none)
    seen: JsonValue = Field(default=None, exclude_if=_is_none)
    note: str | None = Field(default=None, exclude_if=_is_none)
    type: FailureType | None = Field(default=None, exclude_if=_is_none)
    """What kind of failure it is, where a generator's frame failed the check."""


class Failure(Frozen):
    """One thing that is wrong in a generated frame or clip, and where it is."""

    type: FailureType
    step: int
    note: str
    """What is wrong, as a phrase that can follow the type: `cups.red shows mat, expected left tray`."""
    fact: str | None = Field(default=None, exclude_if=_is_none)
    """The path of the fact, if a probe read it."""
    regions: tuple[Outline, ...] = ()
    """Where it is in the generated frame."""
    true_regions: tuple[Outline, ...] = ()
    """The same places in the true frame."""
    frame: int | None = Field(default=None, exclude_if=_is_none)
    """The index in the step's clip of the frame that shows it. None means the frame that ends the step."""


class StepGrade(Frozen):
    """How one step of a world-model case went."""

    step: int
    requests_change: bool
    accuracy: float
    reward: float
    """From 0 to 1. A step that requests no change has its accuracy as its reward, and is not part of `effect`."""
    verdicts: dict[str, Verdict] = {}
    """By check. A check that says nothing about this step is absent."""


class ByProbes(Frozen):
    """What the probes make of an episode that a judge graded in their place."""

    score: float
    verdicts: tuple[int, int, int, int]
    """At how many steps of its checks both pass it, the probes alone, the judge alone, and neither."""


class Grade(WithReasonCode):
    outcome: Outcome
    ending: Ending
    reason: str | None = None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=_is_none)
    score: float | None = None
    success: bool | None = None
    metrics: dict[str, float] = {}
    labels: dict[str, str] = Field(default={}, exclude_if=lambda labels: not labels)
    """Such as a `diagnosis`."""
    details: JsonObject = Field(default={}, exclude_if=lambda details: not details)
    """Whatever else its exam's report needs."""
    checks: tuple[CheckResult, ...] = ()
    steps: tuple[StepGrade, ...] = Field(default=(), exclude_if=lambda steps: not steps)
    """Each step of a world-model case, from 1."""
    failures: tuple[Failure, ...] = Field(default=(), exclude_if=lambda failures: not failures)
    """All that is wrong in the generated frames, in order of step. A fault that lasts is listed at each step."""
    by_probes: ByProbes | None = Field(default=None, exclude_if=_is_none)

    @property
    def failed(self) -> list[CheckResult]:
        """The checks that did not pass, earliest first."""
        missed = [result for result in self.checks if result.verdict in ("fail", "unknown")]
        return sorted(missed, key=lambda result: result.step or 0)
