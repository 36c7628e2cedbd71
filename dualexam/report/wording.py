"""Formats numbers and verdicts as words, for every text format."""

import json
import re
from collections.abc import Iterator, Mapping

from rich.text import Text

from ..core import Grade
from ..core.grade import CheckResult, Failure
from ..core.results import CategoryResult, EpisodeResult, Figure, IndexResult, RunResult, RunUsage

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, style: str = "") -> Text:
    """Return text from a model, a server or a file so that it is shown as it is, with no markup or terminal codes."""
    return Text(inert(text), style)


def inert(text: str) -> str:
    """Replace the control characters in a text, except tabs and newlines."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def score(value: float | None) -> str:
    """Format a score with one decimal, or as `-` if there is none."""
    return "-" if value is None else f"{value:.1f}"


def share(value: float | None) -> str:
    """Format a share from 0 to 1 as a percentage, or as `-` if there is none."""
    return "-" if value is None else f"{value:.0%}"


def dollars(usd: float | None) -> str:
    """Format dollars, with four decimals if they are less than a cent, or as `unknown`."""
    return "unknown" if usd is None else f"${usd:,.4f}" if 0 < usd < 0.01 else f"${usd:,.2f}"


def cost(usage: RunUsage) -> str:
    """Return a run's cost, marked as rough if it includes an estimate."""
    if usage.estimated is None:
        return dollars(usage.usd)
    return dollars(None) if usage.estimated_total_usd is None else f"about {dollars(usage.estimated_total_usd)}"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as `1 case` or `1,200 cases`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def interval(estimate: IndexResult | CategoryResult) -> str:
    """Format an estimate's interval, such as `[12.0, 58.4]`. Return an empty string if it has none."""
    return "" if estimate.low is None else f"[{estimate.low:.1f}, {estimate.high:.1f}]"


def fresh_seeds(index: IndexResult) -> str:
    """Format an index's interval for the same tasks with fresh seeds. Return an empty string if it has none."""
    return "" if index.fresh_seeds is None else "[{:.1f}, {:.1f}]".format(*index.fresh_seeds)


def cell(figure: str | Figure) -> str:
    """Format a table's cell with any interval and count, such as `31.6 [12.0, 58.4] (19)`."""
    if isinstance(figure, str):
        return figure
    value, low, high = (
        None if each is None else f"{each:z.{figure.digits}f}" for each in (figure.value, figure.low, figure.high)
    )
    return f"{value or '-'}{f' [{low}, {high}]' if low else ''}{'' if figure.count is None else f' ({figure.count:,})'}"


def coverage(run: RunResult) -> str:
    """Format a run's scored and planned cases, with the bounds of its first index if some have no score."""
    scored = f"{run.coverage.scored}/{run.coverage.planned}"
    worst, best = next(iter(run.indices.values())).bounds
    return scored if run.coverage.scored == run.coverage.planned else f"{scored}, bounds {worst:.1f} to {best:.1f}"


def tally(counts: Mapping[str, int]) -> str:
    """Format counts in the order of their names, such as `3 finished, 1 step_limit`."""
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))


def remarks(run: RunResult) -> Iterator[str]:
    """Yield phrases on a run's unplayed episodes, estimated cost, agreement between graders, and repeats."""
    if run.did_not_play:
        yield f"episodes that were refused or blocked, or had no valid action: {tally(run.did_not_play)}"
    if estimated := run.usage.estimated:
        amount = counted(estimated.tokens, "token") if not estimated.usd else dollars(estimated.usd)
        calls = counted(estimated.calls, "call")
        lacking = "may have been billed and gave no exact cost" if estimated.usd else "reported no count of tokens"
        yield f"an estimate of {amount} is counted for {calls} that {lacking}"
    if both := run.both_graders:
        kappa = "" if both.kappa is None else f"; kappa {both.kappa:z.2f} [{both.low:z.2f}, {both.high:z.2f}]"
        agreed = f"agree with the judge on {share(both.agreement)} of {counted(both.verdicts, 'verdict')}"
        yield f"the probes give {score(both.probes.value)} {interval(both.probes)}, and {agreed}{kappa}"
    if repeats := run.repeats:
        passes = ", ".join(f"pass^{k} {share(repeats.pass_k[k - 1])}" for k in (1, repeats.count))
        deviation = "".join(f"; run-to-run deviation {value:.1f}" for value in list(repeats.spread.values())[:1])
        yield f"over {repeats.count} repeats, {passes}{deviation}"


def failure(result: CheckResult) -> str:
    """Describe a failed check: `step 5, unrequested change (preservation): cells.C4 shows hidden, expected flag`."""
    if result.type and result.note and (result.fact or "") in result.note:
        detail = result.note
    elif result.fact and result.verdict == "fail" and result.note is None:
        detail = f"{result.fact} shows {value(result.seen)}, expected {value(result.expected)}"
    elif result.fact:
        detail = f"{result.fact} should become {value(result.expected)}: {result.note}"
        detail = f"{result.fact} is unreadable, expected {value(result.expected)}" if result.seen is None else detail
    else:
        detail = result.note or "fails"
        detail = f"unknown ({result.note or 'it cannot be read'})" if result.verdict == "unknown" else detail
    heading = f"{result.type} ({result.check})" if result.type else result.check
    return f"step {result.step}, {heading}: {detail}"


def frame_failure(found: Failure) -> str:
    """Describe something that is wrong in a frame: `step 2, frame 31, continuity: the red cup jumps`."""
    frame = "" if found.frame is None else f", frame {found.frame}"
    return f"step {found.step}{frame}, {found.type}: {found.note}"


def first_problem(episode: EpisodeResult | Grade) -> str | None:
    """Say why an episode has no score, or what first went wrong in it. Return None if nothing did."""
    if episode.outcome != "scored":
        return f"{episode.outcome}: {episode.reason}"
    ending = "" if episode.ending in ("finished", "terminated") else f" ({episode.reason or episode.ending})"
    labels = {} if episode.success else episode.labels
    found = [labels.get("fault") and f"fault: {labels['fault']}", labels.get("diagnosis"), _first_failure(episode)]
    told = "; ".join(filter(None, found))
    return told + ending if told else None


def value(found: object, *, quoted: bool = False) -> str:
    """Format a fact's value: a float with four digits, a string as it is unless `quoted`, and all else as JSON."""
    if isinstance(found, float):
        return f"{found:.4g}"
    return found if isinstance(found, str) and not quoted else json.dumps(found, ensure_ascii=False)


def _first_failure(episode: EpisodeResult | Grade) -> str | None:
    """Describe the first failed check. A failure in a frame wins if it is earlier, or at the same step with a type."""
    in_frame = episode.first_failure if isinstance(episode, EpisodeResult) else next(iter(episode.failures), None)
    check = next(iter(episode.failed), None)
    if check is None:
        return frame_failure(in_frame) if in_frame else None
    step = check.step or 0
    if in_frame and (in_frame.step < step or (in_frame.step == step and check.type is None)):
        return frame_failure(in_frame)
    return failure(check)
