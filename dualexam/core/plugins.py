"""Finds what is installed: environments, models, exams and task sets, and the files that ship with them.

A plugin is named by an entry point, or as `my_file.py:MyClass`. An exam is always an entry point.
"""

import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from pathlib import Path
from string import Template
from types import FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

from .base import digest
from .errors import InputError, describe, origin, unknown

PluginKind = Literal["environment", "agent", "generator", "exam", "benchmark", "format"]
_import_lock = threading.RLock()


@cache
def registered(kind: PluginKind) -> dict[str, EntryPoint]:
    """Return the entry points of one kind of plugin, by name."""
    return {point.name: point for point in _entry_points().select(group=f"dualexam.{kind}s")}


def file_of(name: str, beside: Path) -> Path | None:
    """Return the file in a name of the form `my_file.py:MyClass`, or None for a registered name."""
    file, found, _ = name.rpartition(".py:")
    return (beside / Path(f"{file}.py").expanduser()).resolve() if found else None


def load_class(kind: PluginKind, name: str, *, beside: Path, base: type = object) -> type[Any]:
    """Import and return a plugin's class. Paths are relative to the folder `beside`.

    Raises `InputError` if the class cannot be found or imported, or is not a subclass of `base`.
    """
    if file := file_of(name, beside):
        with _import_lock:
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
    """Import and return the function in `my_file.py:my_function`. Raises `InputError` if there is none."""
    if (file := file_of(name, beside)) is None:
        raise InputError(f"{name!r} is not of the form my_file.py:my_function")
    with _import_lock:
        functions = {key: value for key, value in vars(_import(file)).items() if isinstance(value, FunctionType)}
    if (wanted := name.rpartition(":")[2]) not in functions:
        raise InputError(f"{file.name}: {unknown('function', wanted, functions)}", code="unknown_name")
    return functions[wanted]


@contextmanager
def running_plugin() -> Iterator[None]:
    """Turn any error of a user's code into an `InputError` with its file and line. Use it before a run starts."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        file, line = (error.filename, error.lineno) if isinstance(error, SyntaxError) else origin(error)
        raise InputError(describe(error), code="bad_plugin", file=file, line=line) from error


class ExamEntry(NamedTuple):
    """What is known of an installed exam before it is imported."""

    name: str
    track: str
    """The exam's track. It equals `name`, unless an entry point `TRACK.NAME` makes the exam one suite of a track."""
    point: EntryPoint

    @property
    def folder(self) -> Path:
        """The folder of the exam's module, which also holds its inventory, specs and templates."""
        return Path(str(files(self.point.module.rpartition(".")[0])))

    @property
    def command(self) -> str:
        """The words after `dualexam` that run the exam."""
        return self.point.name.replace(".", " ")


@cache
def exam_entries() -> dict[str, ExamEntry]:
    """Return every installed exam by name. Whole tracks come before the suites of a track."""
    points = sorted(registered("exam").values(), key=lambda point: ("." in point.name, point.name))
    entries = (ExamEntry(point.name.rpartition(".")[2], point.name.partition(".")[0], point) for point in points)
    return {entry.name: entry for entry in entries}


def exam_entry(name: str) -> ExamEntry:
    """Return the installed exam of this name. Raises `InputError` if there is none."""
    if name not in exam_entries():
        raise InputError(unknown("track", name, exam_entries()), code="unknown_name")
    return exam_entries()[name]


@cache
def load_exam(name: str) -> Any:
    """Import an exam and return its one instance. Use `exam_named`, which gives it its type."""
    entry = exam_entry(name)
    with running_plugin():
        exam = entry.point.load()()
    exam.name, exam.track = entry.name, entry.track
    return exam


@cache
def shipped(folder: Literal["specs", "prompts"]) -> Path:
    """Return a folder of data that is installed with the package."""
    return Path(str(files("dualexam.specs"))) if folder == "specs" else Path(__file__).parents[1] / folder


def prompt(role: Literal["agent", "generator"], name: str, /, **values: object) -> str:
    """Return one of the engine's own prompts for a model in this role, with its `$names` filled in."""
    return fill_template(shipped("prompts") / role / f"{name}.txt", **values)


def fill_template(path: Path, /, **values: object) -> str:
    """Return the text of a template file, with its `$names` filled in."""
    return _template(path).substitute(values).strip()


def cache_folder() -> Path:
    """Return the folder in which environments keep their renders."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "dualexam")
    return Path(os.environ.get("DUALEXAM_CACHE") or usual).expanduser() / "renders"


@cache
def _entry_points() -> Any:
    """Scan the installed distributions once, for all kinds of plugin."""
    return entry_points()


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


@cache
def _template(path: Path) -> Template:
    return Template(path.read_text(encoding="utf-8"))
