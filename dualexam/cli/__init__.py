"""The command line. Commands import the engine inside their bodies, so that help stays quick."""

import gc
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from typing import Annotated, NoReturn

import typer

from . import audit, cases, doctor, init, reports, runs
from .exam import standard_command
from .output import fail


@cache
def _app() -> typer.Typer:
    """Return the whole command line: the commands of the installed exams, and then the engine's own."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    groups = {"": app, "audit": audit.app, "cases": cases.app}
    for words, command, package in _exam_commands():
        group, _, name = words.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(
                help=import_module(package.rpartition(".")[0] or package).__doc__, rich_markup_mode=None
            )
        groups[group].command(name)(command)
    on_runs = runs.resume, runs.rescore, reports.report, reports.compare, runs.runs, reports.transcript, reports.view
    for own in (*on_runs, cases.prepare, init.init, doctor.doctor):
        app.command()(own)
    for name in sorted(groups.keys() - {""}):
        app.add_typer(groups[name], name=name)
    return app


def _exam_commands() -> Iterator[tuple[str, Callable[..., int], str]]:
    """Yield the words, the function and the package of each exam's commands, without importing the exam itself.

    They are the `COMMANDS` of the `cli.py` in its folder. An exam without that file gets the standard command.
    """
    for point in entry_points(group="dualexam.exams"):
        package = point.module.rpartition(".")[0]
        if find_spec(f"{package}.cli"):
            commands = import_module(f"{package}.cli").COMMANDS
        else:
            command = standard_command(point.name.rpartition(".")[2], import_module(package).__doc__)
            commands = {point.name.replace(".", " "): command}
        yield from ((words, command, package) for words, command in commands.items())


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dualexam {version('dualexam')}")
        raise typer.Exit


def _root(
    wants_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Controlled evaluation of multimodal agents and world models.

    To try it with no key: dualexam wm --scenario minesweeper
    """


def run(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    as_json = "--json" in arguments or "--format=json" in arguments or "--format json" in " ".join(arguments)
    try:
        return _app()(list(arguments) or ["--help"], prog_name="dualexam", standalone_mode=False) or 0
    except typer.TyperException as error:
        return fail("usage", error.format_message().replace("Value error, ", ""), as_json=as_json)
    except (typer.Abort, KeyboardInterrupt):
        return 1
    except Exception as error:
        from ..core import InputError, StopRunError

        if isinstance(error, InputError):
            return fail(error.code, error.message, error.file, error.line, as_json=as_json)
        if isinstance(error, StopRunError):
            fail("stopped", str(error), as_json=as_json)
            return 1
        raise


def main() -> NoReturn:
    # Episodes already run side by side; a pool of BLAS or OpenCV threads under each would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    gc.set_threshold(30_000, 20, 20)  # By default a fifth of a start goes to searching what was just imported.
    sys.setswitchinterval(0.02)  # Every thread that waits for the interpreter wakes this often to ask for it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A model may write what this terminal cannot show.
    status = run(sys.argv[1:])
    if any(thread.name == "dualexam" for thread in threading.enumerate()):
        # An abandoned thread may be inside native code, which an orderly shutdown would crash.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # Nor is it searched once more on the way out.
    sys.exit(status)
