"""The result of grading one episode."""

from pydantic import Field, JsonValue

from .words import Ending, Frozen, JsonObject, Outcome, Verdict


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


class ByProbes(Frozen):
    """What the probes make of an episode that a judge graded in their place."""

    score: float
    verdicts: tuple[int, int, int, int]
    """At how many steps of its checks both pass it, the probes alone, the judge alone, and neither."""


class Grade(Frozen):
    outcome: Outcome
    ending: Ending
    reason: str | None = None
    score: float | None = None
    success: bool | None = None
    metrics: dict[str, float] = {}
    labels: dict[str, str] = Field(default={}, exclude_if=lambda labels: not labels)
    """Such as a `diagnosis`."""
    details: JsonObject = Field(default={}, exclude_if=lambda details: not details)
    """Whatever else its exam's report needs."""
    checks: tuple[CheckResult, ...] = ()
    by_probes: ByProbes | None = Field(default=None, exclude_if=_is_none)

    @property
    def failed(self) -> list[CheckResult]:
        """The checks that did not pass, earliest first."""
        missed = [result for result in self.checks if result.verdict in ("fail", "unknown")]
        return sorted(missed, key=lambda result: result.step or 0)
