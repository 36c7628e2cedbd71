"""A check's verdict over a whole episode, from its conditions' verdicts at single steps."""

from collections.abc import Callable, Iterator

from ..core import Verdict
from ..core.grade import CheckResult
from ..core.spec import Check

AtStep = Callable[[Check, str, int], Verdict]
"""Whether one of a check's conditions is as it should be at a step: true, or for `never`, false."""


def steps_asked(check: Check, last: int) -> range:
    """The steps that a check looks at. The start is not one, unless the episode ended there."""
    if check.at_end:
        return range(last, last + 1)
    if check.at_step:
        return range(check.at_step.step, min(check.at_step.step, last) + 1)
    return range(1, min(check.by_step.step if check.by_step else last, last) + 1)


def settle(check: Check, last: int, at_step: AtStep) -> CheckResult:
    steps = steps_asked(check, last)
    if check.in_order:
        return _in_order(check, steps, at_step)
    first: dict[Verdict, int] = {}
    for step in steps:
        first.setdefault(at_step(check, check.conditions[0], step), step)
    end = steps[-1] if steps else last
    if check.form in ("always", "never"):
        verdict = _strongest(first, "fail", "unknown", "pass", "inapplicable") or "pass"
        return CheckResult(check=check.id, verdict=verdict, step=end if verdict == "pass" else first[verdict])
    verdict = _strongest(first, "pass", "unknown", "fail", "inapplicable") or "fail"
    return CheckResult(check=check.id, verdict=verdict, step=end if verdict == "fail" else first[verdict])


def is_met(result: CheckResult) -> bool:
    return result.verdict in ("pass", "inapplicable")


def _strongest(found: dict[Verdict, int], *order: Verdict) -> Verdict | None:
    return next((verdict for verdict in order if verdict in found), None)


def _in_order(check: Check, steps: range, at_step: AtStep) -> CheckResult:
    """Each condition holds at a later step than the one before it."""

    def done_by(*accepted: Verdict) -> int | None:
        remaining: Iterator[int] = iter(steps)
        step = None
        for condition in check.conditions:
            step = next((step for step in remaining if at_step(check, condition, step) in accepted), None)
            if step is None:
                break
        return step

    if step := done_by("pass"):
        return CheckResult(check=check.id, verdict="pass", step=step)
    return CheckResult(check=check.id, verdict="unknown" if done_by("pass", "unknown") else "fail", step=len(steps))
