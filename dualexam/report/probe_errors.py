"""The probes' measured error, which reports cite beside the scores that rest on them."""

from collections.abc import Sequence
from functools import cache

from ..core import Frozen
from ..core.shipped import shipped
from ..core.yamlfile import read_yaml
from .results import RunResult


class Counted(Frozen):
    frames: int
    """Right ones, and as many wrong ones."""
    rejected: int
    accepted: int


class Measured(Frozen):
    reader: str
    scenarios: dict[str, Counted]


@cache
def measured() -> Measured:
    document = read_yaml(shipped("tracks") / "wm" / "probe-errors.yaml")
    return document.parse(Measured, document.data)


def citation(runs: Sequence[RunResult]) -> str | None:
    """Over the scenarios of those runs that these very probes graded, on the shipped specs."""
    known = measured()
    names = {
        category.category
        for run in runs
        if run.track == "wm" and run.group.endswith("/probes") and run.inventory.suite != "custom" and run.provenance
        if any(f"({known.reader})" in grader for grader in run.provenance.graders)
        for category in run.categories
    }
    if not (counts := [known.scenarios[name] for name in names & known.scenarios.keys()]):
        return None
    frames = sum(each.frames for each in counts)
    rejected, accepted = sum(each.rejected for each in counts), sum(each.accepted for each in counts)
    return (
        f"In these scenarios the probes rejected {rejected} of {frames:,} right frames, and accepted {accepted} of "
        f"{frames:,} wrong ones. Those frames were simulated, not a real generator's."
    )
