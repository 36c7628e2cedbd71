"""Numbers and verdicts in words, for every text format."""

import json
import re

from rich.text import Text

from ..core.grade import CheckResult
from .results import EpisodeResult

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, style: str = "") -> Text:
    """Text from a model, a server or a file is data: neither markup nor terminal codes."""
    return Text(_CONTROL_CHARACTERS.sub("\ufffd", text), style)


def score(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


def dollars(usd: float | None) -> str:
    return "unknown" if usd is None else f"${usd:,.4f}" if 0 < usd < 0.01 else f"${usd:,.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def failure(result: CheckResult) -> str:
    """Such as `step 5, preservation: cells.C4 shows hidden, expected flag`."""
    if result.fact and result.verdict == "fail" and result.note is None:
        detail = f"{result.fact} shows {_value(result.seen)}, expected {_value(result.expected)}"
    elif result.fact:
        detail = f"{result.fact} should become {_value(result.expected)}: {result.note}"
        detail = f"{result.fact} is unreadable, expected {_value(result.expected)}" if result.seen is None else detail
    else:
        detail = result.note or "fails"
        detail = f"unknown ({result.note or 'it cannot be read'})" if result.verdict == "unknown" else detail
    return f"step {result.step}, {result.check}: {detail}"


def first_problem(episode: EpisodeResult) -> str | None:
    if episode.outcome != "scored":
        return f"{episode.outcome}: {episode.reason}"
    ending = "" if episode.ending in ("finished", "terminated") else f" ({episode.reason or episode.ending})"
    return failure(episode.failed[0]) + ending if episode.failed else None


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
