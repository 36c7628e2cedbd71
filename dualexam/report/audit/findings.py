"""What verifying a bundle finds."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from rich.console import RenderableType
from rich.text import Text

from ...core import Frozen
from .. import terminal, wording
from ..results import Report, RunResult
from ..wording import counted, plain
from . import layout

How = Literal["regraded", "hash-checked", "other version", "excluded", "missing"]


class Fault(Frozen):
    message: str
    run: str | None = None
    case: str | None = None


class CaseFinding(Frozen):
    run: str
    case: str
    checked: How
    """Of its episodes, the one of which least could be checked."""
    graders: tuple[str, ...]
    score: float | None
    """As graded now."""
    origin: layout.Origin
    same_as_truth: int | None
    carried_over: int
    shipped: bool
    """Whether its spec is, word for word, one that this dualexam ships."""
    replay: str | None = None
    """With --replay: `matches`, `differs`, or why it was not replayed."""


class Verification(Frozen):
    format: Literal[1] = 1
    ok: bool
    digest: str | None
    digest_checked: bool
    files: int
    faults: tuple[Fault, ...]
    cases: tuple[CaseFinding, ...]
    left_out: tuple[layout.LeftOut, ...]
    runs: tuple[RunResult, ...]
    """Computed from the evidence as it grades now."""


def render(found: Verification, *, every_case: bool) -> Iterator[RenderableType]:
    for run in found.runs:
        cases = [each for each in found.cases if each.run == run.id]
        yield plain(f"{run.config} ({run.id})", "bold") + Text(f": {_tally(cases)}", "not bold")
        yield from (plain(f"  {note}", "yellow") for note in _notes(cases))
        listed = [each for each in cases if every_case or each.checked != "regraded"]
        most = None if every_case else terminal.MOST_LINES
        if listed:
            table = terminal.new_table("case", "checked", "grader", "replay", "score", "flagged", left=4)
            for each in listed[:most]:
                replay = each.replay if each.replay in ("matches", "differs") else "-"
                texts = each.case, each.checked, ", ".join(each.graders), replay
                table.add_row(*map(plain, texts), wording.score(each.score), _flagged(each))
            yield table
        if most and len(listed) > most:
            yield Text(f"... and {len(listed) - most} more: --all lists every case", "dim")
        yield ""
    if found.runs:
        yield from (*terminal.tables(Report(runs=found.runs)), *map(plain, left_out_lines(found.left_out)))
    for fault in found.faults[: None if every_case else terminal.MOST_LINES]:
        place = " ".join(filter(None, [fault.run, fault.case]))
        yield plain("FAULT ", "bold red") + plain(f"{place}{': ' * bool(place)}{fault.message}", "not bold default")
    if found.faults:
        yield Text(f"Not verified: {counted(len(found.faults), 'fault')}.", "bold red")
    else:
        yield Text(f"Verified: {counted(found.files, 'file')} and {counted(len(found.cases), 'case')}.", "bold green")
    if found.digest and not found.digest_checked:
        yield f"Its digest is {found.digest}. Only --digest, with the published one, rules out a whole forgery."


def left_out_lines(runs: tuple[layout.LeftOut, ...]) -> Iterator[str]:
    for run in runs:
        scored = f"{wording.score(run.score)} on {run.scored} of {counted(run.planned, 'case')}"
        yield f"Left out: run {run.id} of {run.config}, from {run.created[:10]}, which scored {scored}."


def _tally(cases: list[CaseFinding]) -> str:
    counts = Counter(each.checked.replace("other version", "graded by another version") for each in cases)
    replayed = sum(each.replay == "matches" for each in cases)
    return wording.tally(counts) + (f"; {replayed} replayed" if any(each.replay for each in cases) else "")


def _notes(cases: list[CaseFinding]) -> Iterator[str]:
    if any(each.origin == "not observed" for each in cases):
        yield "origin not observed: dualexam was handed these frames, and did not see what made them"
    if flags := _flags(cases):
        yield f"frames: {flags}"
    if own := sum(not each.shipped for each in cases):
        yield f"specs that this dualexam does not ship: {counted(own, 'case')}"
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
