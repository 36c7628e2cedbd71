"""The results of runs: what an exam is given to analyse, what it returns, and the JSON that `--json` prints."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import Field, field_validator

from ..stats import indices
from .base import Ending, Frozen, JsonObject, Outcome, ReasonCode, StopCode, digest
from .case import PUBLIC, Case
from .grade import ByProbes, CheckResult, Failure
from .runs import Estimate, Launch, RunInfo, Status


class InventoryRef(Frozen):
    """Which cases a run took."""

    version: int | None
    split: str | None
    """`public`, or a digest of a private split's name. The name itself would let anyone generate its cases."""
    suite: str
    hash: str

    @field_validator("split")
    @classmethod
    def _never_the_name(cls, split: str | None) -> str | None:
        is_shown = split is None or split == PUBLIC or re.fullmatch(r"private-[0-9a-f]{12}", split)
        return split if is_shown else f"private-{digest('split', split)[:12]}"


class Coverage(Frozen):
    """How many cases a run planned and scored. With repeats, a case counts as scored once all its repeats are."""

    inventory: int
    planned: int
    scored: int
    invalid: int
    unsupported: int
    full: bool
    """Whether the run has a score for the whole inventory."""


class IndexResult(Frozen):
    """One index of a run, from 0 to 100, with its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    bounds: tuple[float, float]
    """The values that the index would have if every planned case without a score had scored 0, and 100."""
    rank: int | None = None
    fresh_seeds: tuple[float, float] | None = None
    """The 95% interval for the same tasks with fresh seeds. `low` to `high` is for other tasks of this kind."""


class CategoryResult(Frozen):
    """A run's score in one category, with its 95% interval and its bounds."""

    domain: str
    category: str
    cases: int
    """The number of cases that the inventory has in this category."""
    planned: int
    scored: int
    score: float | None
    low: float | None
    high: float | None
    bounds: tuple[float, float]
    metrics: dict[str, float] = {}


class RunUsage(Frozen):
    """The calls, tokens and cost of a run."""

    calls: int = 0
    failed_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None
    """The cost of the calls that were counted. It is None if the cost of any answer is not known exactly."""
    estimated: Estimate | None = Field(default=None, exclude_if=lambda estimated: estimated is None)
    """What else may have been billed: calls that failed midway, were lost at a kill, or reported no usable count."""
    estimated_total_usd: float | None = Field(default=None, exclude_if=lambda usd: usd is None)
    """The sum of the known costs and that estimate. A dollar budget is checked against this."""


class EpisodeResult(Frozen):
    """One episode's identity and a summary of its grade."""

    id: str
    case: str
    variant: str | None
    repeat: int
    attempt: int
    outcome: Outcome
    ending: Ending
    reason: str | None
    reason_code: ReasonCode | None = Field(default=None, exclude_if=lambda code: code is None)
    score: float | None
    success: bool | None
    metrics: dict[str, float]
    labels: dict[str, str] = Field(default={}, exclude_if=lambda labels: not labels)
    details: JsonObject = Field(default={}, exclude_if=lambda details: not details)
    failed: tuple[CheckResult, ...]
    by_probes: ByProbes | None = None
    rewards: tuple[float, ...] = Field(default=(), exclude_if=lambda rewards: not rewards)
    """The reward of each step of a world-model case, from step 1."""
    first_failure: Failure | None = Field(default=None, exclude_if=lambda failure: failure is None)
    """The first thing that is wrong in the generated frames. The stored grading has all the others."""


class Provenance(Frozen):
    """The settings, models and versions with which a run was made."""

    created: str
    model: JsonObject
    judge: JsonObject | None
    identity: JsonObject
    served: tuple[str, ...]
    episode_budget: JsonObject
    repeats: int
    graders: tuple[str, ...]
    launches: tuple[Launch, ...]
    other_judges: tuple[JsonObject, ...] = ()
    rubric: int | None = None
    agent: JsonObject | None = Field(default=None, exclude_if=lambda agent: agent is None)
    options: JsonObject = Field(default={}, exclude_if=lambda options: not options)


class Repeats(Frozen):
    """How reliable a run is from one repeat to the next, over the cases whose repeats were all scored."""

    count: int
    cases: int
    pass_k: tuple[float, ...]
    """The chance that k repeats of a case all succeed, for each k from 1."""
    spread: dict[str, float]
    """Each index's standard deviation from one repeat to the next."""


class BothGraders(Frozen):
    """The probes' index of the episodes that a judge graded in their place, and how far the two graders agree."""

    probes: IndexResult
    verdicts: int
    """The number of verdicts, each of one check at one step, that both graders gave."""
    agreement: float
    kappa: float | None
    low: float | None
    high: float | None


class Figure(Frozen):
    """A number in a table, with its interval if it has one."""

    value: float | None
    low: float | None = None
    high: float | None = None
    count: int | None = None
    """The number of items, such as cases, that it was computed from."""
    digits: int = 1
    """The number of decimals to show."""


class Table(Frozen):
    """A table that an exam adds to a report."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | Figure, ...], ...]
    """The rows. The first cell of each is its name."""
    note: str = ""


class Curves(Frozen):
    """A line chart that an exam adds to a report. Its values go from 0 to 100, at whole numbers from `first` on."""

    title: str
    along: str
    """The label of the horizontal axis."""
    lines: dict[str, tuple[float | None, ...]]
    first: int = 1
    note: str = ""


class RunResult(Frozen):
    """Everything that a report shows about one run."""

    id: str
    track: str
    memory_suite: str | None = Field(default=None, exclude_if=lambda suite: suite is None)
    config: str
    models: tuple[str, ...]
    control: bool
    status: Status
    reason: str | None = None
    """Why the run stopped, if it did not finish."""
    reason_code: StopCode | None = Field(default=None, exclude_if=lambda code: code is None)
    group: str
    """A label for the conditions of the run. Only runs of the same group are ranked together."""
    graders: tuple[str, ...] = ()
    """The grader versions that its scores depend on. A run with several is not ranked until it is rescored."""
    tags: dict[str, str] = {}
    inventory: InventoryRef
    coverage: Coverage
    indices: dict[str, IndexResult]
    categories: tuple[CategoryResult, ...]
    metrics: dict[str, float] = {}
    endings: dict[str, int] = {}
    """The number of scored episodes with each ending."""
    did_not_play: dict[str, int] = {}
    """The numbers of episodes that had a `refusal`, were `blocked` by the provider, or had `no_valid_action`."""
    repeats: Repeats | None = None
    both_graders: BothGraders | None = None
    tables: tuple[Table, ...] = Field(default=(), exclude_if=lambda tables: not tables)
    curves: tuple[Curves, ...] = Field(default=(), exclude_if=lambda curves: not curves)
    notes: tuple[str, ...] = Field(default=(), exclude_if=lambda notes: not notes)
    partial: str = Field(default="", exclude_if=lambda partial: not partial)
    """What its indices leave out besides cases, such as a metric."""
    usage: RunUsage = RunUsage()
    provenance: Provenance | None = None
    episodes: tuple[EpisodeResult, ...] = Field(default=(), fail_fast=True)

    @property
    def exam(self) -> str:
        """The name of the run's exam: its memory suite, or otherwise its track."""
        return self.memory_suite or self.track


class Results(Frozen):
    """The results of several runs, ranked against each other."""

    format: Literal[1] = 1
    runs: tuple[RunResult, ...] = Field(fail_fast=True)
    pairings: tuple[Table, ...] = Field(default=(), exclude_if=lambda tables: not tables)
    notes: tuple[str, ...] = Field(default=(), exclude_if=lambda notes: not notes)
    """Sentences that say which runs need `rescore`, and how often the grader was measured to be wrong."""

    @property
    def ok(self) -> bool:
        """Whether every run finished with no invalid episode."""
        episodes = (episode for run in self.runs for episode in run.episodes)
        return all(run.status == "finished" for run in self.runs) and all(e.outcome != "invalid" for e in episodes)


Scores = Callable[[Case], Sequence[float | None]]
"""A function that returns a case's values from 0 to 100, one for each repeat.

None is a missing value. A case for which it returns an empty sequence is left out.
"""


@dataclass(frozen=True)
class Analysis:
    """What an exam makes of a graded run."""

    indices: dict[str, IndexResult]
    """The indices by name. A leaderboard is sorted by the first."""
    tables: Sequence[Table] = ()
    curves: Sequence[Curves] = ()
    metrics: dict[str, float] = field(default_factory=dict)
    """Metrics that are added to the means of the episodes' own metrics, or replace those of the same name."""
    notes: Sequence[str] = ()
    """Sentences that are shown once, under all the runs that have them."""
    partial: str = ""
    """What the indices leave out, such as a metric."""
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    """The labels that follow from several episodes together, by episode id."""


@dataclass(frozen=True)
class GradedRun:
    """A run with the results of its episodes, as it is given to an exam to analyse."""

    info: RunInfo
    cases: Sequence[Case]
    episodes: Sequence[EpisodeResult]
    """The results of all its episodes, including variants."""

    @cached_property
    def _by_key(self) -> dict[tuple[str, str | None, int], EpisodeResult]:
        return {(each.case, each.variant, each.repeat): each for each in self.episodes if each.outcome == "scored"}

    @cached_property
    def categories(self) -> dict[str, list[Case]]:
        """The run's cases by category, in the inventory's order."""
        return by_category(self.info, self.cases)

    def scored(self, case: Case, variant: str | None = None) -> list[EpisodeResult | None]:
        """Return a case's episode at each repeat, with None where it has no score."""
        return [self._by_key.get((case.id, variant, repeat)) for repeat in range(1, self.info.repeats + 1)]

    def scores(self, case: Case) -> list[float | None]:
        """Return a case's score at each repeat, with None where it has none."""
        return [each.score if each else None for each in self.scored(case)]

    def weighted_indices(self, weightings: Sequence[indices.Weighting]) -> dict[str, IndexResult]:
        """Return one index of the cases' scores for each way of weighting the categories."""
        categories = categories_of(self.info, self.cases, self.scores)
        return {each: index_result(indices.weighted_index(categories, each)) for each in weightings}

    def index(self, scores: Scores, among: Iterable[Case] | None = None) -> IndexResult:
        """Return the mean over categories of the mean over cases, with its interval and bounds."""
        counted = [case for case in (self.cases if among is None else among) if scores(case)]
        if not counted:
            return IndexResult(value=None, low=None, high=None, bounds=(0.0, 100.0))
        return index_result(indices.weighted_index(categories_of(self.info, counted, scores), "overall"))

    def figure(self, scores: Scores, among: Iterable[Case] | None = None) -> Figure:
        """Return the same as `index` as a cell of a table, with the number of cases that have a value."""
        cases = list(self.cases if among is None else among)
        index, count = self.index(scores, cases), sum(any(s is not None for s in scores(case)) for case in cases)
        return Figure(value=index.value, low=index.low, high=index.high, count=count)


def by_category(info: RunInfo, cases: Sequence[Case]) -> dict[str, list[Case]]:
    """Group cases by category, in the inventory's order. Categories without any of these cases are left out."""
    groups = {name: [case for case in cases if case.spec.category == name] for name in info.inventory.counts}
    return {name: within for name, within in groups.items() if within}


def categories_of(info: RunInfo, cases: Sequence[Case], scores: Scores) -> list[indices.Category]:
    """Return the score of each category that has any of these cases."""
    counts = info.inventory.counts
    return [
        indices.category_from(within[0].domain, name, counts[name], [(case.cluster, scores(case)) for case in within])
        for name, within in by_category(info, cases).items()
    ]


def index_result(index: indices.Index) -> IndexResult:
    """Convert an index to the form in which it is reported."""
    low, high = index.interval or (None, None)
    return IndexResult(value=index.value, low=low, high=high, bounds=index.bounds, fresh_seeds=index.fresh_seeds)
