"""The errors of dualexam, classed by what should happen next, and the functions that word them for users."""

import difflib
import sysconfig
import traceback
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from .base import ReasonCode, StopCode
from .models import Usage
from .secrets import scrub_message

T = TypeVar("T")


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
    """What the call used despite failing, if the provider reported it."""
    ends_job = False
    """Whether the job that was being collected will never give a result."""
    job: str | None = None
    """The id of that job. The engine fills it in."""
    leaves_job = False
    """Whether that job may still be collected later. The engine fills it in."""
    maybe_billed = False
    """Whether the provider may charge for the call without having reported its usage."""
    reason_code: ReasonCode = "other"
    """The code that is stored if the error ends an episode."""


class TransientError(CallError):
    """A failure that is worth a retry, such as an outage, a rate limit or a garbled response."""

    def __init__(
        self, message: str, *, wait: float | None = None, rate_limited: bool = False, turned_away: bool = False
    ) -> None:
        """Describe the failure.

        `wait` is the seconds that the provider asked to wait before a retry. `turned_away` says that the provider
        certainly did not accept the request, so it cannot have billed it.
        """
        super().__init__(message)
        self.wait = wait
        self.rate_limited = rate_limited
        self.turned_away = turned_away


class JobFailedError(TransientError):
    """The service says that a job has failed, has expired or is unknown. Only this makes the engine submit it again."""

    ends_job = True

    def __init__(self, message: str, *, billed: bool = False) -> None:
        """Describe the failure. `billed` says that the job may have been charged even though it failed."""
        super().__init__(message)
        self.maybe_billed = billed


class StopRunError(CallError):
    """A failure that every other call would meet too, such as a bad key, no credit or an unknown model.

    A rejected option is another example. The run stops, and can be resumed.
    """

    stop_code: StopCode = "other"


class InvalidError(CallError):
    """A technical failure of this episode alone. The episode gets no score."""


class UnsupportedError(CallError):
    """This configuration cannot take the case. The episode gets no score."""


class BlockedError(UnsupportedError):
    """A provider's content filter, or a pipeline's safety checker, refused the call."""

    reason_code = "blocked"


class SpecFaultError(InvalidError):
    """The case's own spec is wrong, so trying again cannot help."""

    reason_code = "spec_fault"


class DamagedEvidenceError(InvalidError):
    """A stored frame, clip or file is missing, or no longer has the bytes that were recorded."""

    reason_code = "damaged_evidence"


def reason_code_of(error: BaseException) -> ReasonCode:
    """Return the code under which an episode that ended with this error is stored."""
    return error.reason_code if isinstance(error, CallError) else "other"


def printable(text: str) -> str:
    """Return the text with a space in place of each character that cannot be printed."""
    return "".join(character if character.isprintable() else " " for character in text)


def describe(error: BaseException) -> str:
    """Return one line that describes an exception. It holds no secrets, so it is safe to store and print."""
    text = str(error) if isinstance(error, CallError | InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        text = f"{'.'.join([error.title, *map(str, fault['loc'])])}: {fault['msg']}"
    return scrub_message(" ".join(printable(text).split()))[:600]


def origin(error: BaseException) -> tuple[str, int | None]:
    """Return the file and line that an exception came from.

    That is the innermost line outside the engine and the libraries, or the innermost of all if there is none.
    """
    frames = traceback.extract_tb(error.__traceback__)
    elsewhere = (str(Path(__file__).parents[1]), sysconfig.get_path("purelib"), sysconfig.get_path("stdlib"), "<")
    frame = next((each for each in reversed(frames) if not each.filename.startswith(elsewhere)), frames[-1])
    return frame.filename, frame.lineno


def describe_crash(error: BaseException) -> str:
    """Describe an exception. For an unexpected one, add the file and line, since no traceback is shown."""
    if isinstance(error, CallError | InputError):
        return describe(error)
    file, line = origin(error)
    return f"{describe(error)} ({Path(file).name}:{line})"


def returned(value: T, kind: Any, method: str, wanted: str | None = None) -> T:
    """Return what a plugin's method returned, after checking its type, so that a mistake is reported at its source.

    Raises `InvalidError` if the value is not of this `kind`. `wanted` describes that kind in the message.
    """
    if not isinstance(value, kind):
        raise InvalidError(f"`{method}` must return {wanted or f'a {kind.__name__}'}, not {type(value).__name__}")
    return value


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Return the message for a name that does not exist. It suggests the nearest valid name, or lists them."""
    by_lower = {option.lower(): option for option in valid}
    near = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.6)
    if near:
        return f"unknown {kind} {name!r}. Did you mean {by_lower[near[0]]!r}?"
    if not by_lower:
        return f"unknown {kind} {name!r}. There are none here."
    options = sorted(by_lower.values())
    return f"unknown {kind} {name!r}. Choose from: {', '.join(options[:20])}{', ...' if len(options) > 20 else ''}."


def install_hint(extra: str) -> str:
    """Return the sentence that tells a user how to install an extra."""
    return f"To get it, run: dualexam install {extra}"


def misspelt(kind: str, name: str, known: Collection[str]) -> str | None:
    """Return a message if a name looks like a typo of a known one, or else None. Use it where users may coin names."""
    is_slip = name not in known and difflib.get_close_matches(name, known, cutoff=0.8)
    return unknown(kind, name, known) if is_slip else None
