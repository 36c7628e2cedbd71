"""The results of runs. `Report` is the JSON that `--json` prints."""

import re
from typing import Literal, cast

from pydantic import Field, field_validator

from ..core import Ending, Frozen, Outcome
from ..core.case import PUBLIC
from ..core.grade import ByProbes, CheckResult, Failure
from ..core.words import Exam, JsonObject, ReasonCode, StopCode, Track, digest
from ..models.budget import Estimate
from ..store.rows import Launch, Status


class InventoryRef(Frozen):
    """Which cases a run took."""

    version: int | None
    split: str | None
    """`public`, or a digest of a private split's name. The name itself would let anyone draw its cases."""
    suite: str
    hash: str

    @field_validator("split")
    @classmethod
    def _never_the_name(cls, split: str | None) -> str | None:
        is_shown = split is None or split == PUBLIC or re.fullmatch(r"private-[0-9a-f]{12}", split)
        return split if is_shown else f"private-{digest('split', split)[:12]}"


class Coverage(Frozen):
    """Counts of cases. With repeats, a case is scored once all of them are."""

    inventory: int
    planned: int
    scored: int
    invalid: int
    unsupported: int
    full: bool


class IndexResult(Frozen):
    value: float | None
    low: float | None
    high: float | None
    bounds: tuple[float, float]
    """If every planned case that has no score had scored 0, and 100."""
    rank: int | None = None


class CategoryResult(Frozen):
    domain: str
    category: str
    cases: int
    """The inventory's count."""
    planned: int
    scored: int
    score: float | None
    low: float | None
    high: float | None
    bounds: tuple[float, float]
    metrics: dict[str, float] = {}


class RunUsage(Frozen):
    calls: int = 0
    failed_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None
    """The cost of the calls that were counted. It is None if the cost of any answer is not known exactly."""
    estimated: Estimate | None = Field(default=None, exclude_if=lambda estimated: estimated is None)
    """What may have been billed besides: calls that failed midway, were lost at a kill, or gave no usable count."""
    estimated_total_usd: float | None = Field(default=None, exclude_if=lambda usd: usd is None)
    """The known costs and that estimate together, which is what a dollar cap is held against."""


class EpisodeResult(Frozen):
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
    """Over the cases whose repeats were all scored."""

    count: int
    cases: int
    pass_k: tuple[float, ...]
    """For k from 1: the chance that k repeats of a case all succeed."""
    spread: dict[str, float]
    """Each index's standard deviation from one repeat to the next."""


class BothGraders(Frozen):
    """The probes' grade of the episodes that a judge graded in their place."""

    probes: IndexResult
    verdicts: int
    """Of a check at a step, which both gave."""
    agreement: float
    kappa: float | None
    low: float | None
    high: float | None


class Figure(Frozen):
    value: float | None
    low: float | None = None
    high: float | None = None
    count: int | None = None
    """Of what it is over."""
    digits: int = 1


class Table(Frozen):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | Figure, ...], ...]
    """Each starts with its name."""
    note: str = ""


class Curves(Frozen):
    """Values from 0 to 100, at whole numbers from `first` on."""

    title: str
    along: str
    lines: dict[str, tuple[float | None, ...]]
    first: int = 1
    note: str = ""


class RunResult(Frozen):
    id: str
    track: Track
    memory_suite: Exam | None = Field(default=None, exclude_if=lambda suite: suite is None)
    config: str
    models: tuple[str, ...]
    control: bool
    status: Status
    reason: str | None = None
    """Why it stopped."""
    reason_code: StopCode | None = Field(default=None, exclude_if=lambda code: code is None)
    group: str
    graders: tuple[str, ...] = ()
    """The grader versions that its scores depend on. A run with several is not ranked until it is rescored."""
    tags: dict[str, str] = {}
    inventory: InventoryRef
    coverage: Coverage
    indices: dict[str, IndexResult]
    categories: tuple[CategoryResult, ...]
    metrics: dict[str, float] = {}
    endings: dict[str, int] = {}
    """Of the scored episodes."""
    did_not_play: dict[str, int] = {}
    """Episodes with a `refusal`, `blocked` by the provider, or with `no_valid_action`."""
    repeats: Repeats | None = None
    both_graders: BothGraders | None = None
    tables: tuple[Table, ...] = Field(default=(), exclude_if=lambda tables: not tables)
    curves: tuple[Curves, ...] = Field(default=(), exclude_if=lambda curves: not curves)
    notes: tuple[str, ...] = Field(default=(), exclude_if=lambda notes: not notes)
    partial: str = Field(default="", exclude_if=lambda partial: not partial)
    """What its indices lack, besides cases."""
    usage: RunUsage = RunUsage()
    provenance: Provenance | None = None
    episodes: tuple[EpisodeResult, ...] = Field(default=(), fail_fast=True)

    @property
    def exam(self) -> Exam:
        """Return the run's memory suite, or otherwise its track."""
        return self.memory_suite or cast(Exam, self.track)


class Report(Frozen):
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

    def __str__(self) -> str:
        from .terminal import as_text

        return as_text(self)
