"""The results of verifying a bundle, and how a terminal shows them."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, Self

from rich.console import RenderableType
from rich.text import Text

from ..core import Frozen
from ..core.results import RunResult
from ..grading.versions import current_version
from ..report import terminal, wording
from ..report.summary import Report
from ..report.wording import counted, plain
from . import layout

How = Literal["regraded", "hash-checked", "other version", "excluded", "older grader", "missing"]
"""How a case was checked, from the most thorough way to the least."""

_TALLY_LABELS = {"other version": "graded by another version", "older grader": "scored by an older grader"}


class Fault(Frozen):
    """One thing that is wrong with a bundle, with the run and the case that it concerns."""

    message: str
    run: str | None = None
    case: str | None = None


class CaseFinding(Frozen):
    """The result of verifying one case of one run."""

    run: str
    case: str
    checked: How
    """How the case was checked. If its episodes differ in this, the least thorough way is given."""
    graders: tuple[str, ...]
    score: float | None
    """The score that the installed grader gives."""
    recorded_score: float | None
    """The score that the bundle states. It is not verified if the case was checked as `older grader`."""
    no_new_score: str | None = None
    """Why the installed grader could not score a case that an older one did."""
    origin: layout.Origin
    same_as_truth: int | None
    """The number of generated frames that equal the true frame, or None if the true frames could not be drawn."""
    carried_over: int
    """The number of generated frames that equal the frame before them."""
    shipped: bool
    """Whether its spec is, word for word, one that this dualexam ships."""
    replay: str | None = None
    """The result of --replay: `matches`, `differs`, or the reason why the case was not replayed."""
    damaged_attempts: tuple[float | None, ...] = ()
    """The score, if it had one, of each attempt that was played again because its evidence was said to be damaged."""


class UnverifiedRun(Frozen):
    """What a bundle states of a run whose grader has been corrected since. It cannot be verified."""

    run: str
    graders: tuple[str, ...]
    recorded_indices: dict[str, float | None]

    @classmethod
    def of(cls, recorded: RunResult) -> Self:
        """Return what a run claims, given the results that its stored gradings add up to."""
        indices = {name: index.value for name, index in recorded.indices.items()}
        graders = recorded.graders or (recorded.provenance.graders if recorded.provenance else ())
        return cls(run=recorded.id, graders=graders, recorded_indices=indices)


class Verification(Frozen):
    """The result of `dualexam audit verify`."""

    format: Literal[1] = 1
    ok: bool
    """Whether no fault was found."""
    scores_verified: bool
    """Whether there is no fault, and no recorded score comes from a grader that has been corrected since."""
    digest: str | None
    digest_checked: bool
    files: int
    faults: tuple[Fault, ...]
    cases: tuple[CaseFinding, ...]
    left_out: tuple[layout.LeftOut, ...]
    runs: tuple[RunResult, ...]
    """The results of the runs, as the installed grader scores their evidence."""
    unverified: tuple[UnverifiedRun, ...] = ()


def render(found: Verification, *, every_case: bool) -> Iterator[RenderableType]:
    """Yield the findings for a terminal: each run's cases, the scores as graded now, the faults and the conclusion."""
    for run in found.runs:
        cases = [each for each in found.cases if each.run == run.id]
        yield plain(f"{run.config} ({run.id})", "bold") + Text(f": {_tally(cases)}", "not bold")
        corrections = [_correction(claims, run) for claims in found.unverified if claims.run == run.id]
        yield from (plain(f"  {note}", "yellow") for note in (*corrections, *_notes(cases)))
        listed = [each for each in cases if every_case or each.checked != "regraded"]
        most = None if every_case else terminal.MOST_LINES
        if listed:
            yield _table_of(listed[:most])
        if most and len(listed) > most:
            yield Text(f"... and {len(listed) - most} more: --all lists every case", "dim")
        yield ""
    if found.runs:
        yield from (*terminal.tables(Report(runs=found.runs)), *map(plain, left_out_lines(found.left_out)))
    for fault in found.faults[: None if every_case else terminal.MOST_LINES]:
        place = " ".join(filter(None, [fault.run, fault.case]))
        message = f"{place}: {fault.message}" if place else fault.message
        yield plain("FAULT ", "bold red") + plain(message, "not bold default")
    if found.faults:
        yield Text(f"Not verified: {counted(len(found.faults), 'fault')}.", "bold red")
    elif older := sum(each.checked == "older grader" for each in found.cases):
        yield Text(
            f"No fault in {counted(found.files, 'file')} and {counted(len(found.cases), 'case')}, but the recorded "
            f"scores of {counted(older, 'case')} are not verified, because their grader has been corrected since. "
            "The tables above have the installed grader's scores.",
            "bold yellow",
        )
    else:
        yield Text(f"Verified: {counted(found.files, 'file')} and {counted(len(found.cases), 'case')}.", "bold green")
    if found.digest and not found.digest_checked:
        yield f"Its digest is {found.digest}. Only --digest, with the published one, rules out a whole forgery."


def left_out_lines(runs: tuple[layout.LeftOut, ...]) -> Iterator[str]:
    """Yield a sentence for each run of the same configuration that the bundle leaves out."""
    for run in runs:
        scored = f"{wording.score(run.score)} on {run.scored} of {counted(run.planned, 'case')}"
        yield f"Left out: run {run.id} of {run.config}, from {run.created[:10]}, which scored {scored}."


def _table_of(cases: list[CaseFinding]) -> RenderableType:
    has_older = any(each.checked == "older grader" for each in cases)
    scores = ("recorded", "score now") if has_older else ("score",)
    table = terminal.new_table("case", "checked", "grader", "replay", *scores, "flagged", left=4)
    for each in cases:
        replay = each.replay if each.replay in ("matches", "differs") else "-"
        cells = [each.case, each.checked, ", ".join(each.graders), replay]
        if has_older:
            caveat = " (not verified)" if each.checked == "older grader" else ""
            cells.append(wording.score(each.recorded_score) + caveat)
        table.add_row(*map(plain, cells), wording.score(each.score), _flagged(each))
    return table


def _correction(claims: UnverifiedRun, run: RunResult) -> str:
    name, index = next(iter(run.indices.items()))
    recorded, scored = wording.score(claims.recorded_indices.get(name)), run.coverage
    now = (
        "no score"
        if index.value is None
        else f"{index.value:.1f}, on {scored.scored} of {counted(scored.planned, 'case')}"
    )
    return (
        f"The grader has been corrected since this run was scored. Grader {' and '.join(claims.graders)} recorded "
        f"{recorded} (not verified), and grader {current_version(run.exam)} gives {now}."
    )


def _tally(cases: list[CaseFinding]) -> str:
    counts = Counter(_TALLY_LABELS.get(each.checked, each.checked) for each in cases)
    replayed = sum(each.replay == "matches" for each in cases)
    return wording.tally(counts) + (f"; {replayed} replayed" if any(each.replay for each in cases) else "")


def _notes(cases: list[CaseFinding]) -> Iterator[str]:
    if any(each.origin == "not observed" for each in cases):
        yield "origin not observed: dualexam was handed these frames or answers, and did not see what made them"
    if flags := _flags(cases):
        yield f"frames: {flags}"
    for each in (each for each in cases if each.damaged_attempts):
        scores = ", ".join("no score" if score is None else wording.score(score) for score in each.damaged_attempts)
        yield f"{each.case} was played again after damage to its evidence, which cannot be checked. It had: {scores}"
    if own := sum(not each.shipped for each in cases):
        yield f"specs that this dualexam does not ship: {counted(own, 'case')}"
    unscored = Counter(each.no_new_score for each in cases if each.no_new_score)
    yield from (f"{counted(count, 'case')} with no new score: {reason}" for reason, count in unscored.items())
    reasons = Counter(each.replay for each in cases if each.replay not in (None, "matches", "differs"))
    yield from (f"{counted(count, 'case')} not replayed: {reason}" for reason, count in reasons.items())


def _flagged(case: CaseFinding) -> str:
    counts = {"true": case.same_as_truth, "carried": case.carried_over}
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def _flags(cases: list[CaseFinding]) -> str:
    counts = {
        "identical to the true one": sum(each.same_as_truth or 0 for each in cases),
        "carried over from the step before": sum(each.carried_over for each in cases),
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)
