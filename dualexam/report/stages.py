"""What the reports of reveal and persist share: an episode's measures as scores, and the count of diagnoses."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from ..core import Case
from .analysis import Graded, Scores
from .results import EpisodeResult, Figure, Table

Groups = Mapping[str, Sequence[Case]]
"""By the name of a row."""


def share(run: Graded, measure: str | Callable[[EpisodeResult], float | None]) -> Scores:
    """From 0 to 100, over the episodes that have it. A name is that of a metric."""

    def values(case: Case) -> list[float]:
        scored = filter(None, run.scored(case))
        found = (each.metrics.get(measure) if isinstance(measure, str) else measure(each) for each in scored)
        return [100.0 * value for value in found if value is not None]

    return values


def counted(run: Graded, values: Scores, cases: Sequence[Case]) -> Figure:
    """With its count, and no interval."""
    return run.figure(values, cases).model_copy(update={"low": None, "high": None})


def diagnoses(run: Graded, groups: Groups, names: Sequence[str], note: str) -> Table:
    tallies = {
        name: Counter(each.labels["diagnosis"] for case in cases for each in run.scored(case) if each)
        for name, cases in groups.items()
    }
    rows = tuple(
        (name, *(Figure(value=tally[name], digits=0) for tally in tallies.values()))
        for name in names
        if any(tally[name] for tally in tallies.values())
    )
    return Table(title="Diagnoses", columns=("episodes", *groups), rows=rows, note=note)


def chained(run: Graded) -> list[str]:
    """A note, if it applies."""
    count = sum("seams" in each.metrics for each in run.episodes if each.variant is None)
    words = "were chained from last frames only, so the generator saw nothing earlier that it could remember"
    return [f"{run.info.name}: {count} of its episodes {words}."] if count else []
