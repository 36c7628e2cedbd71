"""The files of an audit bundle: their names, and the types that they hold."""

from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..core import Case, Frozen, Grade, Image
from ..core.record import Event
from ..core.runs import EpisodeKey, Grading, Launch, RunInfo, Spent, Status, StoredRun
from ..report.as_graded import UsedReading

FORMAT = 2
"""Format 2 added references to traces, and steps and failures to grades. Format 1 is still read."""
INDEX, MANIFEST, CRATE = "audit.json", "manifest-sha256.txt", "ro-crate-metadata.json"
REPORT, PAGE = "report.json", "report.html"
RunId = Annotated[str, Field(pattern=r"^[0-9a-z]{1,32}$")]
Origin = Literal["observed", "not observed"]
"""Whether dualexam saw what made a run's evidence, or was only handed the evidence."""

_MOST_EPISODES = 2_000_000


class LeftOut(Frozen):
    """A run of the same configuration that is in the store, and not in the bundle."""

    id: str
    config: str
    created: str
    status: Status
    planned: int
    scored: int
    score: float | None


class BundleIndex(Frozen):
    """The contents of `audit.json`: the runs that a bundle holds, and those that it leaves out."""

    format: int = FORMAT
    created: str
    dualexam: str
    runs: tuple[RunId, ...] = Field(min_length=1)
    left_out: tuple[LeftOut, ...] = Field(fail_fast=True)


class RunFile(Frozen):
    """The contents of a run's `run.json`: its configuration, launches and cost."""

    run: StoredRun
    origin: Origin
    launches: tuple[Launch, ...] = Field(fail_fast=True)
    spent: Spent


class Flags(Frozen):
    """The steps whose generated frame has exactly the same pixels as another frame."""

    same_as_truth: tuple[int, ...] | None = ()
    """The steps whose frame equals the true one, or None if the true frames could not be drawn."""
    carried_over: tuple[int, ...] = ()
    """The steps whose frame equals that of the step before."""


class Attempt(Frozen):
    """One attempt at an episode, with the path of its trace file."""

    key: EpisodeKey
    trace: str
    gradings: tuple[Grading, ...] = Field(fail_fast=True)
    """Its gradings, oldest first. The last one counts."""
    flags: Flags = Flags()


class Entry(Frozen):
    """One planned case, with its score and all its attempts."""

    id: str
    hash: str
    score: float | None
    excluded: str | None
    case: Case
    attempts: tuple[Attempt, ...] = Field(fail_fast=True)


class Ledger(Frozen):
    """The contents of a run's `cases.json`: an entry for each case that it planned."""

    cases: tuple[Entry, ...] = Field(min_length=1, fail_fast=True)


class TraceFile(Frozen):
    """The evidence of one attempt: its events, the readings that its grade used, and its true frames."""

    events: tuple[Event, ...] = Field(fail_fast=True)
    readings: tuple[UsedReading, ...] = Field(fail_fast=True)
    truth: tuple[Image | None, ...] = ()
    """The true frames by step, from 0, drawn when the bundle was made."""


def run_path(run: str) -> str:
    """Return the path of a run's `RunFile` inside a bundle."""
    return f"runs/{run}/run.json"


def ledger_path(run: str) -> str:
    """Return the path of a run's `Ledger` inside a bundle."""
    return f"runs/{run}/cases.json"


def trace_path(key: EpisodeKey) -> str:
    """Return the path of an attempt's `TraceFile` inside a bundle."""
    return f"runs/{key.run}/traces/{key.id}.json"


def origin_of(info: RunInfo) -> Origin:
    """Return the origin of a run's evidence. What came from a folder, a command or a file was not observed."""
    return "not observed" if info.model["provider"] in ("folder", "command", "replay") else "observed"


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Return the latest attempt at each variant and repeat."""
    ordered = sorted(attempts, key=lambda attempt: attempt.key.attempt)
    return list({(attempt.key.variant, attempt.key.repeat): attempt for attempt in ordered}.values())


def grades_of(attempts: Sequence[Attempt]) -> list[Grade]:
    """Return the grade that counts for each finished repeat of a case."""
    return [each.gradings[-1].grade for each in latest(attempts) if each.gradings and each.key.variant is None]


def standing(attempts: Sequence[Attempt], repeats: int) -> tuple[float | None, str | None]:
    """Return a case's mean score, and the reasons why any of its repeats has no score."""
    grades = grades_of(attempts)
    scores = [grade.score for grade in grades if grade.score is not None]
    reasons = [f"{grade.outcome}: {grade.reason}" for grade in grades if grade.outcome != "scored"]
    reasons += ["unfinished"] * (len(grades) < repeats)
    return fmean(scores) if scores else None, "; ".join(dict.fromkeys(reasons)) or None


class _Format(BaseModel):
    """The format number of an index alone, which can be read even if the rest has changed."""

    format: int
