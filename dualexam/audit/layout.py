"""The files of an audit bundle.

An audit bundle, opened for reading. It is data throughout: no environment or plugin that it names is loaded.
"""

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
    format: int = FORMAT
    created: str
    dualexam: str
    runs: tuple[RunId, ...] = Field(min_length=1)
    left_out: tuple[LeftOut, ...] = Field(fail_fast=True)


class RunFile(Frozen):
    run: StoredRun
    origin: Origin
    launches: tuple[Launch, ...] = Field(fail_fast=True)
    spent: Spent


class Flags(Frozen):
    """Steps whose generated frame has the very pixels of another."""

    same_as_truth: tuple[int, ...] | None = ()
    """None if the true frames could not be drawn."""
    carried_over: tuple[int, ...] = ()


class Attempt(Frozen):
    key: EpisodeKey
    trace: str
    gradings: tuple[Grading, ...] = Field(fail_fast=True)
    """Oldest first. The last one counts."""
    flags: Flags = Flags()


class Entry(Frozen):
    """One planned case, and all that became of it."""

    id: str
    hash: str
    score: float | None
    excluded: str | None
    case: Case
    attempts: tuple[Attempt, ...] = Field(fail_fast=True)


class Ledger(Frozen):
    cases: tuple[Entry, ...] = Field(min_length=1, fail_fast=True)


class TraceFile(Frozen):
    events: tuple[Event, ...] = Field(fail_fast=True)
    readings: tuple[UsedReading, ...] = Field(fail_fast=True)
    truth: tuple[Image | None, ...] = ()
    """The true frames by step, from 0, drawn when the bundle was made."""


def run_path(run: str) -> str:
    return f"runs/{run}/run.json"


def ledger_path(run: str) -> str:
    return f"runs/{run}/cases.json"


def trace_path(key: EpisodeKey) -> str:
    return f"runs/{key.run}/traces/{key.id}.json"


def origin_of(info: RunInfo) -> Origin:
    return "not observed" if info.model["provider"] in ("folder", "command") else "observed"


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    ordered = sorted(attempts, key=lambda attempt: attempt.key.attempt)
    return list({(attempt.key.variant, attempt.key.repeat): attempt for attempt in ordered}.values())


def grades_of(attempts: Sequence[Attempt]) -> list[Grade]:
    """Return the grade that counts for each finished repeat of a case."""
    return [each.gradings[-1].grade for each in latest(attempts) if each.gradings and each.key.variant is None]


def standing(attempts: Sequence[Attempt], repeats: int) -> tuple[float | None, str | None]:
    """A case's mean score, and why any of its repeats has none."""
    grades = grades_of(attempts)
    scores = [grade.score for grade in grades if grade.score is not None]
    reasons = [f"{grade.outcome}: {grade.reason}" for grade in grades if grade.outcome != "scored"]
    reasons += ["unfinished"] * (len(grades) < repeats)
    return fmean(scores) if scores else None, "; ".join(dict.fromkeys(reasons)) or None


_MOST_EPISODES = 2_000_000


class _Format(BaseModel):
    format: int
