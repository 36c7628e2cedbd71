"""CEL conditions: checked against their types when a spec loads, and evaluated in three-valued logic."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, Literal, get_args, get_origin

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_lists, ext_math, ext_strings

from .accesses import guarded, tokenize, typed_paths
from .errors import InputError, unknown

VARIABLES = ("state", "prev", "start", "action", "step", "answer", "truth", "files", "findings", "met", "broken")
READ = frozenset({"state", "prev", "start", "files"})
"""The variables that may hold `UNREADABLE`."""
UNREADABLE = b"unreadable"
"""Stands for a value that could not be read. States are JSON, so no real value is bytes."""

_SCALARS = {bool: cel.Type.BOOL, int: cel.Type.INT, float: cel.Type.DOUBLE, str: cel.Type.STRING}
_NUMBERS_COMPARED = re.compile(r"'_(==|!=|<|<=|>|>=)_' applied to '\((int|double), (int|double)\)'|null_type")
_NUMBERS_MIXED = re.compile(r"_[-+*/%]_.*\((int(64)?, double|double, int(64)?)\)")


class ConditionError(Exception):
    """A condition could not be evaluated, and not because a value was unreadable."""


class NullError(ConditionError):
    pass


def check_condition(source: str, scope: Mapping[str, Any], *, number: bool = False) -> None:
    """Raises `InputError` unless `source` is a condition (or a number) over variables of the types in `scope`."""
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
    if result not in ((cel.Type.DYN, cel.Type.INT, cel.Type.DOUBLE) if number else (cel.Type.DYN, cel.Type.BOOL)):
        raise InputError(f"`{source}` must give {'a number' if number else 'true or false'}", code="bad_condition")


def evaluate(source: str, variables: Mapping[str, Any]) -> Any:
    """The expression's value, or None if it depends on an `UNREADABLE` one."""
    used = {name: _in_range(variables[name]) for name in _variables_in(source) if name in variables}
    holes = [hole for name in READ & used.keys() for hole in _holes(used[name])]
    result = _compile(source, bool(holes)).eval(data={**used, "_holes": [UNREADABLE, *holes]})
    if result.type() != cel.Type.ERROR:
        if result.type() == cel.Type.NULL:
            raise NullError(f"`{source}` gave null")
        return result.plain_value()
    if "_unreadable" in result.value():
        return None
    raise ConditionError(f"in `{source}`: {_friendly(result.value())}")


def mentions(source: str, variable: str) -> bool:
    return variable in _variables_in(source)


@lru_cache(maxsize=4096)
def _variables_in(source: str) -> frozenset[str]:
    return frozenset(tokenize(source)).intersection(VARIABLES)


def _environment(types: Mapping[str, cel.Type]) -> cel.Env:
    extensions = [ext_bindings.ExtBindings(), ext_lists.ExtLists(), ext_math.ExtMath(), ext_strings.ExtStrings()]
    return cel.NewEnv(variables=dict(types), extensions=extensions)


@cache
def _runtime() -> cel.Env:
    return _environment(dict.fromkeys((*VARIABLES, "_holes", "_unreadable"), cel.Type.DYN))


@lru_cache(maxsize=4096)
def _compile(source: str, with_guards: bool) -> cel.Expression:
    try:
        return _runtime().compile(guarded(tokenize(source), READ) if with_guards else source, disable_check=True)
    except RuntimeError as error:
        raise ConditionError(f"in `{source}`: {_friendly(str(error))}") from None


@lru_cache(maxsize=4096)
def _faults(
    source: str, names: tuple[str, ...], scalars: tuple[tuple[str, type], ...] = ()
) -> tuple[list[str], cel.Type]:
    types = dict.fromkeys(names, cel.Type.DYN) | {path: _SCALARS[scalar] for path, scalar in scalars}
    try:
        return [], _environment(types).compile(source).return_type()
    except RuntimeError as error:
        faults = re.findall(r"<input>:-?\d+:-?\d+: (.*)", str(error)) or [str(error)]
        # The checker objects to `0.5 < 1`, which evaluates as one would expect.
        return [fault for fault in faults if not _NUMBERS_COMPARED.search(fault)], cel.Type.DYN


def _friendly(fault: str) -> str:
    if _NUMBERS_MIXED.search(fault):
        return "CEL does not mix whole numbers and decimals in arithmetic. Write 1.0 for 1, or double(x) for x."
    return re.sub(r"^[A-Z_]+: | \(in container ''\)", "", fault.splitlines()[0])


def _holes(value: Any) -> Iterator[Any]:
    """The value if it is unreadable, and each container in it that holds something unreadable."""
    if isinstance(value, dict | list):
        inner = [hole for item in (value.values() if isinstance(value, dict) else value) for hole in _holes(item)]
        if inner:
            yield from (hole for hole in inner if hole is not UNREADABLE)
            yield value
    elif value is UNREADABLE:
        yield value


def _in_range(value: Any) -> Any:
    """CEL refuses a whole variable over one integer beyond 64 bits, which a model is free to write."""
    if isinstance(value, dict):
        return {key: _in_range(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_range(item) for item in value]
    return max(-(2**63), min(value, 2**63 - 1)) if type(value) is int else value
