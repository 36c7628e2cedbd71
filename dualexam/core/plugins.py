"""Finds environments, agents and generators: by entry point, or as `my_file.py:MyClass`."""

import importlib.util
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Literal

from .errors import InputError, describe, origin, unknown
from .words import digest

Kind = Literal["environment", "agent", "generator"]
_importing = threading.RLock()


@cache
def registered(kind: Kind) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"dualexam.{kind}s")}


def file_of(name: str, beside: Path) -> Path | None:
    """The file in `my_file.py:MyClass`, or None for a registered name."""
    file, found, _ = name.rpartition(".py:")
    return (beside / Path(f"{file}.py").expanduser()).resolve() if found else None


def load_class(kind: Kind, name: str, *, beside: Path, base: type = object) -> type[Any]:
    if file := file_of(name, beside):
        with _importing:
            classes = {key: value for key, value in vars(_import(file)).items() if isinstance(value, type)}
        wanted = name.rpartition(":")[2]
        if wanted not in classes:
            raise InputError(f"{file.name}: {unknown('class', wanted, classes)}", code="unknown_name")
        found = classes[wanted]
    elif name in registered(kind):
        try:
            found = registered(kind)[name].load()
        except ImportError as error:
            raise InputError(f"cannot import {kind} {name!r}: {error}", code="missing_dependency") from error
    else:
        raise InputError(unknown(kind, name, registered(kind)), code="unknown_name")
    if not issubclass(found, base):
        raise InputError(f"{name} is not a subclass of dualexam.core.{base.__name__}")
    return found


def load_function(name: str, *, beside: Path) -> Callable[..., Any]:
    """From `my_file.py:my_function`."""
    if (file := file_of(name, beside)) is None:
        raise InputError(f"{name!r} is not of the form my_file.py:my_function")
    with _importing:
        functions = {key: value for key, value in vars(_import(file)).items() if isinstance(value, FunctionType)}
    if (wanted := name.rpartition(":")[2]) not in functions:
        raise InputError(f"{file.name}: {unknown('function', wanted, functions)}", code="unknown_name")
    return functions[wanted]


@cache
def _import(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"{file.stem}_{digest(str(file))[:8]}", file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise InputError(f"there is no file {file}", code="missing_file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # A user's file may import its neighbours, as a script would.
    with running_plugin():
        spec.loader.exec_module(module)
    return module


@contextmanager
def running_plugin() -> Iterator[None]:
    """Before a run starts, whatever a user's code raises is bad input, with its file and line."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        file, line = (error.filename, error.lineno) if isinstance(error, SyntaxError) else origin(error)
        raise InputError(describe(error), code="bad_plugin", file=file, line=line) from error
