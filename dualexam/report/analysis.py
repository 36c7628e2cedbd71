"""What the pilot and each memory suite make of a run's grades, in the module of this package that has its name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module

from ..core import Case
from ..stats import indices
from ..store import RunInfo
from .results import Curves, EpisodeResult, Figure, IndexResult, Table

Scores = Callable[[Case], Sequence[float | None]]
"""A case's values from 0 to 100, one for each repeat. None is a missing one; a case with none does not count."""


@dataclass(frozen=True)
class Analysis:
    indices: dict[str, IndexResult]
    """The first one orders a leaderboard."""
    tables: Sequence[Table] = ()
    curves: Sequence[Curves] = ()
    metrics: dict[str, float] = field(default_factory=dict)
    """Beside the means of the episodes' own, or in their place."""
    notes: Sequence[str] = ()
    """Shown once under all the runs that have them."""
    partial: str = ""
    """What its indices lack, such as a metric."""
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    """By episode id: those that follow from several episodes."""


@dataclass(frozen=True)
class Graded:
    info: RunInfo
    cases: Sequence[Case]
    episodes: Sequence[EpisodeResult]
    """Variants too."""

    @cached_property
    def _by_key(self) -> dict[tuple[str, str | None, int], EpisodeResult]:
        return {(each.case, each.variant, each.repeat): each for each in self.episodes if each.outcome == "scored"}

    @cached_property
    def categories(self) -> dict[str, list[Case]]:
        return by_category(self.info, self.cases)

    def scored(self, case: Case, variant: str | None = None) -> list[EpisodeResult | None]:
        """By repeat."""
        return [self._by_key.get((case.id, variant, repeat)) for repeat in range(1, self.info.repeats + 1)]

    def scores(self, case: Case) -> list[float | None]:
        return [each.score if each else None for each in self.scored(case)]

    def index(self, scores: Scores, among: Iterable[Case] | None = None) -> IndexResult:
        """The mean over categories of the mean over cases, with its interval and bounds."""
        counted = [case for case in (self.cases if among is None else among) if scores(case)]
        if not counted:
            return IndexResult(value=None, low=None, high=None, bounds=(0.0, 100.0))
        return index_result(indices.index(categories_of(self.info, counted, scores), "overall"))

    def figure(self, scores: Scores, among: Iterable[Case] | None = None) -> Figure:
        """The same, with the number of cases that have a value."""
        cases = list(self.cases if among is None else among)
        index, count = self.index(scores, cases), sum(any(s is not None for s in scores(case)) for case in cases)
        return Figure(value=index.value, low=index.low, high=index.high, count=count)


def analysis_of(run: Graded) -> Analysis | None:
    if run.info.exam in ("agent", "wm"):
        return None
    found: Analysis = import_module(f"{__package__}.{run.info.exam}").analyse(run)
    return found


def by_category(info: RunInfo, cases: Sequence[Case]) -> dict[str, list[Case]]:
    """Those that have any of `cases`, in the inventory's order."""
    groups = {name: [case for case in cases if case.spec.category == name] for name in info.inventory.counts}
    return {name: within for name, within in groups.items() if within}


def categories_of(info: RunInfo, cases: Sequence[Case], scores: Scores) -> list[indices.Category]:
    counts = info.inventory.counts
    return [
        indices.category(within[0].domain, name, counts[name], [(case.cluster, scores(case)) for case in within])
        for name, within in by_category(info, cases).items()
    ]


def index_result(index: indices.Index) -> IndexResult:
    low, high = index.interval or (None, None)
    return IndexResult(value=index.value, low=low, high=high, bounds=index.bounds)
