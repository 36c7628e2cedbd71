"""CEL conditions, which are type-checked when a spec loads and evaluated in three-valued logic.

CEL itself has no limit on memory or time, so a condition that may be costly is handed to a child process.
"""

import atexit
import pickle
import re
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, get_args, get_origin

from ..core import InputError
from ..core.errors import unknown
from ..core.spec import tokenize
from . import cel_engine
from .condition_paths import guarded, typed_paths

VARIABLES = ("state", "prev", "start", "action", "step", "answer", "row", "truth", "files", "findings", "met", "broken")
"""The names of the variables that conditions can use."""
READ = frozenset({"state", "prev", "start", "files"})
"""The variables that may hold `UNREADABLE`."""
UNREADABLE = b"unreadable"
"""The placeholder for a value that could not be read. States are JSON, so no real value is bytes."""

MAX_CHARS = 10_000
"""The most characters that a condition may have."""

_SMALL_REQUEST_BYTES = 20_000
"""A size in bytes.

A condition that exceeds a limit on less data than this is itself at fault, and is not tried again.
"""

_SCALARS = (bool, int, float, str)
_AT_RUN_TIME = (*VARIABLES, "_holes", "_unreadable")
_COSTLY_FUNCTIONS = frozenset(
    {"bind", "range", "map", "replace", "join", "format", "split", "flatten", "distinct", "sortBy"}
)
"""The functions with which a short expression can build a huge value or take a long time."""
_LOOPS = ("all", "exists", "exists_one", "filter")
_SHORT_CHARS = 600
"""A length in characters. A longer condition or answer may hold lists that are costly to loop over."""
_NUMBERS_COMPARED = re.compile(r"'_(==|!=|<|<=|>|>=)_' applied to '\((int|double), (int|double)\)'|null_type")
_NUMBERS_MIXED = re.compile(r"_[-+*/%]_.*\((int(64)?, double|double, int(64)?)\)")


class OverLimitError(Exception):
    """A condition took more memory or time than is allowed."""

    def __init__(self) -> None:
        memory, seconds = cel_engine.MAX_BYTES // 1_000_000, cel_engine.CPU_TIMEOUT_S
        super().__init__(f"it passes the limit of {memory} MB of memory or {seconds:g} s for one condition")


class ConditionError(Exception):
    """A condition could not be evaluated, and not because a value was unreadable."""


class NullError(ConditionError):
    """An expression gave null."""


class TooCostlyError(Exception):
    """A condition exceeded a limit. Unlike other errors, this is never attributed to an agent's answer."""


def check_condition(source: str, scope: Mapping[str, Any], *, number: bool = False) -> None:
    """Raise `InputError` unless `source` is a valid condition over variables of the types in `scope`.

    With `number`, it must give a number, and not true or false.
    """
    if len(source) > MAX_CHARS:
        raise InputError(f"a condition is longer than the limit of {MAX_CHARS:,} characters", code="too_large")
    if faults := _faults(source, tuple(scope))[0]:
        undeclared = re.match(r"undeclared reference to '(\w+)", faults[0])
        is_variable = undeclared and not re.search(rf"\b{undeclared[1]}\s*\(", source)
        message = unknown("variable", undeclared[1], scope) if undeclared and is_variable else _friendly(faults[0])
        raise InputError(f"in `{source}`: {message}", code="bad_condition")
    # Declaring each path as a variable of its own lets CEL's checker find `state.exploded == 'yes'`.
    scalars: dict[str, Any] = {}
    for path, shape in typed_paths(tokenize(source), scope):
        scalar = type(get_args(shape)[0]) if get_origin(shape) is Literal else shape
        if re.fullmatch(r"[\w.]+", path) and path.split(".")[0] in scope and scalar in _SCALARS:
            scalars[path] = scalar
    faults, result = _faults(source, tuple(scope), tuple(scalars.items()))
    if faults:
        raise InputError(f"in `{source}`: {_friendly(faults[0])}", code="bad_condition")
    if result not in (("any", "int", "float") if number else ("any", "bool")):
        raise InputError(f"`{source}` must give {'a number' if number else 'true or false'}", code="bad_condition")


def evaluate(source: str, variables: Mapping[str, Any]) -> Any:
    """Return the value of an expression, or None if it depends on a value that is `UNREADABLE`.

    Raises `NullError` if it gives null, `TooCostlyError` if it exceeds a limit, and `ConditionError` for other errors.
    """
    if len(source) > MAX_CHARS:
        raise ConditionError(f"a condition is longer than the limit of {MAX_CHARS:,} characters")
    used = {name: _in_range(variables[name]) for name in _variables_in(source) if name in variables}
    holes = [hole for name in READ & used.keys() for hole in _holes(used[name])]
    arguments = _guarded(source, bool(holes)), _AT_RUN_TIME, {**used, "_holes": [UNREADABLE, *holes]}
    is_cheap = _is_cheap(source) and not (_loops_in(source) and len(str(used.get("answer"))) > _SHORT_CHARS)
    try:
        kind, value = cel_engine.evaluate(*arguments) if is_cheap else _call_in_child("evaluate", *arguments)
    except OverLimitError as error:
        raise TooCostlyError(f"in `{source[:200]}`: {error}") from None
    if kind == "null":
        raise NullError(f"`{source}` gave null")
    if kind == "value":
        return value
    if "_unreadable" in value:
        return None
    raise ConditionError(f"in `{source}`: {_friendly(value)}")


def mentions(source: str, variable: str) -> bool:
    """Return whether an expression mentions one of `VARIABLES`."""
    return variable in _variables_in(source)


class _Child:
    """The child process that runs `cel_engine`. It is started when it is needed, and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._call_lock = threading.Lock()
        self._refused: set[str] = set()
        atexit.register(self._stop)

    def call(self, name: Literal["check", "evaluate"], source: str, *arguments: object) -> Any:
        """Call a function of `cel_engine` in the child. Raises `OverLimitError` if it exceeds a limit."""
        request = pickle.dumps((name, (source, *arguments)))
        with self._call_lock:
            if source in self._refused:
                raise OverLimitError
            if self._process is None or self._process.poll() is not None:
                pipe, command = subprocess.PIPE, [sys.executable, "-P", cel_engine.__file__]
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            assert self._process.stdin and self._process.stdout
            answer = None
            try:
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    self._process.stdin.write(request)
                    self._process.stdin.flush()
                    answer = pickle.load(self._process.stdout)
            finally:
                if answer is None:
                    self._stop()
            if answer is not None:
                return answer
            if len(request) < _SMALL_REQUEST_BYTES:
                self._refused.add(source)
            raise OverLimitError

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.terminate()


_call_in_child = _Child().call


@lru_cache(maxsize=4096)
def _variables_in(source: str) -> frozenset[str]:
    return frozenset(tokenize(source)).intersection(VARIABLES)


@lru_cache(maxsize=4096)
def _is_cheap(source: str) -> bool:
    """Return whether an expression is sure to be cheap, so that it can run in this process."""
    counts = Counter(tokenize(source))
    most_loops = 2 if len(source) <= _SHORT_CHARS else 0
    return _COSTLY_FUNCTIONS.isdisjoint(counts) and counts["+"] <= 16 and _loops_in(source) <= most_loops


@lru_cache(maxsize=4096)
def _loops_in(source: str) -> int:
    return sum(token in _LOOPS for token in tokenize(source))


@lru_cache(maxsize=4096)
def _guarded(source: str, with_guards: bool) -> str:
    return guarded(tokenize(source), READ) if with_guards else source


@lru_cache(maxsize=4096)
def _faults(source: str, names: tuple[str, ...], scalars: tuple[tuple[str, type], ...] = ()) -> tuple[list[str], str]:
    """Return the type errors of an expression, and the type of its value."""
    types = dict.fromkeys(names, "any") | {path: scalar.__name__ for path, scalar in scalars}
    arguments = source, tuple(types.items())
    try:
        faults, result = cel_engine.check(*arguments) if _is_cheap(source) else _call_in_child("check", *arguments)
    except OverLimitError as error:
        return [str(error)], "any"
    # The checker objects to `0.5 < 1`, which evaluates as one would expect.
    return [fault for fault in faults if not _NUMBERS_COMPARED.search(fault)], result


def _friendly(fault: str) -> str:
    """Reword one of CEL's error messages for the author of a spec."""
    if _NUMBERS_MIXED.search(fault):
        return "CEL does not mix whole numbers and decimals in arithmetic. Write 1.0 for 1, or double(x) for x."
    return re.sub(r"^[A-Z_]+: | \(in container ''\)", "", fault.splitlines()[0])


def _holes(value: Any) -> Iterator[Any]:
    """Yield the value if it is unreadable, and each container in it that holds something unreadable."""
    if isinstance(value, dict | list):
        inner = [hole for item in (value.values() if isinstance(value, dict) else value) for hole in _holes(item)]
        if inner:
            yield from (hole for hole in inner if hole is not UNREADABLE)
            yield value
    elif value is UNREADABLE:
        yield value


def _in_range(value: Any) -> Any:
    """Clamp all integers to 64 bits. A model may write a larger one, and CEL would then refuse the whole variable."""
    if isinstance(value, dict):
        return {key: _in_range(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_range(item) for item in value]
    return max(-(2**63), min(value, 2**63 - 1)) if type(value) is int else value
