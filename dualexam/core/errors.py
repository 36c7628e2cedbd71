"""What can go wrong, sorted by what should happen next."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from .agents import Usage
from .secrets import scrub_message


class InputError(Exception):
    """Bad input, found before anything is spent. Commands print it and exit with 2."""

    def __init__(
        self, message: str, *, code: str = "bad_input", file: Path | str | None = None, line: int | None = None
    ) -> None:
        self.message = scrub_message(message)
        self.code = code
        self.file = None if file is None else str(file)
        self.line = line
        place = ":".join(str(part) for part in (self.file, line) if part is not None)
        super().__init__(f"{place}: {self.message}" if place else self.message)


class CallError(Exception):
    """A call to a model gave no answer. Agents and generators raise one of the subclasses."""

    usage: Usage | None = None
    """What the call used all the same, if the provider said."""


class TransientError(CallError):
    """Worth another try: an outage, a rate limit, a garbled response."""

    def __init__(self, message: str, *, wait: float | None = None, rate_limited: bool = False) -> None:
        super().__init__(message)
        self.wait = wait
        self.rate_limited = rate_limited


class StopRunError(CallError):
    """Every other call would fail too: a bad key, no credit, an unknown model, a rejected option."""


class InvalidError(CallError):
    """A technical failure of this episode alone. It gets no score."""


class UnsupportedError(CallError):
    """This configuration cannot take the case. It gets no score."""


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def describe(error: BaseException) -> str:
    """One line on an exception, safe to store and print."""
    text = str(error) if isinstance(error, CallError | InputError) else f"{type(error).__name__}: {error}"
    return scrub_message(" ".join(printable(text).split()))[:600]


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """The message for a name that does not exist, with the nearest one that does."""
    by_lower = {option.lower(): option for option in valid}
    near = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.6)
    if near:
        return f"unknown {kind} {name!r}. Did you mean {by_lower[near[0]]!r}?"
    if not by_lower:
        return f"unknown {kind} {name!r}. There are none here."
    options = sorted(by_lower.values())
    return f"unknown {kind} {name!r}. Choose from: {', '.join(options[:20])}{', ...' if len(options) > 20 else ''}."


def install_hint(extra: str) -> str:
    return f'In a clone of dualexam, run: pip install ".[{extra}]"'
