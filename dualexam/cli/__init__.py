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


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dualexam {version('dualexam')}")
        raise typer.Exit


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    as_json = "--json" in arguments or "--format=json" in arguments or "--format json" in " ".join(arguments)
    try:
        return _command()(list(arguments) or ["--help"], prog_name="dualexam", standalone_mode=False) or 0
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
    """Run the `dualexam` program, and exit with its status."""
    # Episodes already run in parallel, so a pool of BLAS or OpenCV threads under each would only waste CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    # Collect garbage less often. By default, a fifth of the startup goes to scanning what was just imported.
    gc.set_threshold(30_000, 20, 20)
    # Switch threads less often. Every thread that waits for the interpreter wakes at this interval to ask for it.
    sys.setswitchinterval(0.02)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A model may write what this terminal cannot show.
    status = run(sys.argv[1:])
    if any(thread.name == "dualexam" for thread in threading.enumerate()):
        # An abandoned thread may be inside native code, which an orderly shutdown would crash.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # Skip the final garbage collection, to exit faster.
    sys.exit(status)


@cache
def _command() -> Callable[..., int | None]:
    """Return the command line, ready to call. Calling the app itself would build it again each time."""
    return typer.main.get_command(_app())


def _app() -> typer.Typer:
    """Return the whole command line: the commands of the installed exams, and then the engine's own."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    groups = {"": app, "audit": audit.app, "cases": cases.app}
    groups["data"] = typer.Typer(help="Export episodes for training.", rich_markup_mode=None)
    for words, command, package in _exam_commands():
        group, _, name = words.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(
                help=import_module(package.rpartition(".")[0] or package).__doc__, rich_markup_mode=None
            )
        groups[group].command(name)(command)
    on_runs = runs.resume, runs.rescore, reports.report, reports.compare, runs.runs, reports.transcript, reports.view
    for own in (*on_runs, cases.prepare, init.init, doctor.doctor, doctor.install):
        app.command()(own)
    for name in sorted(groups.keys() - {""}):
        app.add_typer(groups[name], name=name)
    return app


def _exam_commands() -> Iterator[tuple[str, Callable[..., int], str]]:
    """Yield the words, the function and the package of each exam's commands, without importing the exam itself.

    The commands are the `COMMANDS` of the `cli.py` in the exam's folder. Without that file, it gets the standard one.
    """
    for point in entry_points(group="dualexam.exams"):
        package = point.module.rpartition(".")[0]
        if find_spec(f"{package}.cli"):
            commands = import_module(f"{package}.cli").COMMANDS
        else:
            command = standard_command(point.name.rpartition(".")[2], import_module(package).__doc__)
            commands = {point.name.replace(".", " "): command}
        yield from ((words, command, package) for words, command in commands.items())


def _root(
    wants_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Controlled evaluation of multimodal agents and world models.

    To try it with no key: dualexam wm --scenario minesweeper
    """
