"""Checks and evaluates CEL. Run as a script, it does so for its parent process, within limits on memory and time.

It imports nothing from dualexam but the helpers for answers, so that it starts quickly.
"""

import itertools
import pickle
import re
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, Literal

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_lists, ext_math, ext_strings

from dualexam.loading import answer_helpers

MAX_BYTES, CPU_TIMEOUT_S = 300_000_000, 1.0
"""The limits on memory and on processor time for one condition."""
_TYPES = {"bool": cel.Type.BOOL, "int": cel.Type.INT, "float": cel.Type.DOUBLE, "str": cel.Type.STRING}
_TYPES["any"] = cel.Type.DYN
_MAX_RESULT_CHARS = 2000


def check(source: str, types: tuple[tuple[str, str], ...]) -> tuple[list[str], str]:
    """Return the faults of an expression over variables of these types, and the type of its value."""
    try:
        found = _environment(types).compile(source).return_type()
    except RuntimeError as error:
        return re.findall(r"<input>:-?\d+:-?\d+: (.*)", str(error)) or [str(error)], "any"
    return [], next((name for name, kind in _TYPES.items() if kind == found), "other")


def evaluate(
    source: str, names: tuple[str, ...], values: Mapping[str, Any]
) -> tuple[Literal["value", "null", "error"], Any]:
    """Return what kind of result an expression has, and its value or its error's message."""
    try:
        result = _compiled(source, names).eval(data=dict(values))
    except RuntimeError as error:
        return "error", str(error)
    if result.type() == cel.Type.ERROR:
        return "error", result.value()
    return ("null", None) if result.type() == cel.Type.NULL else ("value", result.plain_value())


def _environment(types: tuple[tuple[str, str], ...]) -> cel.Env:
    extensions = [ext_bindings.ExtBindings(), ext_lists.ExtLists(), ext_math.ExtMath(), ext_strings.ExtStrings()]
    variables = {name: _TYPES[kind] for name, kind in types}
    return cel.NewEnv(variables=variables, extensions=extensions, functions=_helpers())


@cache
def _helpers() -> list[cel.FunctionDecl]:
    """Declare the helpers for answers. Each takes a text first, and CEL wants an overload for all that may follow."""
    text, whole, decimal, listed = cel.Type.STRING, cel.Type.INT, cel.Type.DOUBLE, cel.Type.LIST
    values = (text, whole, decimal)
    texts = [(each,) for each in (*values, listed)]
    signatures: dict[str, tuple[Any, list[tuple[Any, ...]]]] = {
        "final": (text, [()]),
        "normalised": (text, [()]),
        "choice": (text, [()]),
        "number": (decimal, [()]),
        "same_text": (cel.Type.BOOL, texts),
        "contains_text": (cel.Type.BOOL, texts),
        "same_number": (cel.Type.BOOL, [*itertools.product(values), *itertools.product(values, values)]),
        "same_choice": (cel.Type.BOOL, [(text,), (text, listed)]),
    }
    return [
        cel.FunctionDecl(
            name,
            [
                cel.Overload(f"{name}_{number}", result, [text, *rest], impl=getattr(answer_helpers, name))
                for number, rest in enumerate(overloads)
            ],
        )
        for name, (result, overloads) in signatures.items()
    ]


@cache
def _runtime(names: tuple[str, ...]) -> cel.Env:
    return _environment(tuple((name, "any") for name in names))


@lru_cache(maxsize=4096)
def _compiled(source: str, names: tuple[str, ...]) -> cel.Expression:
    return _runtime(names).compile(source, disable_check=True)


def _serve() -> None:
    """Answer pickled calls until stdin ends. Exceeding a limit ends the process, which its parent notices."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while True:
        name, arguments = pickle.load(sys.stdin.buffer)
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, CPU_TIMEOUT_S)
        first, second = check(*arguments) if name == "check" else evaluate(*arguments)
        if not isinstance(second, bool | int | float | None):
            second = str(second)[:_MAX_RESULT_CHARS]
        pickle.dump((first, second), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
