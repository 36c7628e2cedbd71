"""The command line. Commands import the engine inside their bodies, so that help stays quick."""

import gc
import io
import os
import sys
import threading
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from . import (
    audit,
    cases,
    compare,
    doctor,
    exam,
    init,
    pilot,
    play,
    prepare,
    report,
    rescore,
    resume,
    reveal,
    revisit,
    runs,
    serve,
    transcript,
    view,
)
from .output import fail

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for _command in (
    exam.agent,
    exam.wm,
    pilot.pilot,
    play.play,
    serve.serve,
    resume.resume,
    rescore.rescore,
    report.report,
    compare.compare,
    runs.runs,
    transcript.transcript,
    view.view,
):
    app.command()(_command)
_memory = typer.Typer(help="Ask what a generator remembers.", rich_markup_mode=None)
for _suite in (reveal.reveal, revisit.revisit, reveal.persist):
    _memory.command()(_suite)
app.add_typer(_memory, name="memory")
app.add_typer(audit.app, name="audit")
app.add_typer(cases.app, name="cases")
app.command()(prepare.prepare)
app.command()(init.init)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dualexam {version('dualexam')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Controlled evaluation of multimodal agents and world models.

    To try it with no key: dualexam wm --scenario minesweeper
    """


def run(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    as_json = "--json" in arguments or "--format=json" in arguments or "--format json" in " ".join(arguments)
    try:
        return app(list(arguments) or ["--help"], prog_name="dualexam", standalone_mode=False) or 0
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
