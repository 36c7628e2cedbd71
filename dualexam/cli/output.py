"""Prints the output of commands. Results go to stdout, and everything else goes to stderr."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from ..report.summary import Report


def console(*, stderr: bool = False) -> "Console":
    """Return a console for plain text. It wraps lines at the screen's width only on a terminal."""
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, width=None if is_terminal else 400, markup=False, emoji=False, highlight=False)


def show(parts: Iterable["RenderableType"]) -> None:
    """Print text and tables to stdout, without trailing spaces."""
    out = console()
    with out.capture() as captured:
        for part in parts:
            out.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_json(**fields: object) -> None:
    """Print these fields to stdout as one JSON object, with the version of the format."""
    json.dump({"format": 1, **fields}, sys.stdout, indent=2)
    print()


def show_report(
    report: "Report",
    as_json: bool,
    *,
    failures: bool = True,
    every_line: bool = False,
    source: tuple[Path, str | None] | None = None,
) -> None:
    """Print a report as JSON or as tables. `failures` lists the failures, and `every_line` lifts the limit on them.

    `source` is the results folder and the store's URL, from which failed checks are explained.
    """
    from ..report import terminal

    if source and failures and not as_json and any(each.failed for run in report.runs for each in run.episodes):
        from ..report.transcript import with_explanations
        from ..store import Store

        with Store(*source, create=False) as store:
            report = with_explanations(report, store)
    if as_json:
        print(report.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show(terminal.render(report, failures=failures, most=None if every_line else terminal.MOST_LINES))


def fail(code: str, message: str, file: str | None = None, line: int | None = None, *, as_json: bool) -> int:
    """Print an error to stderr, and also as JSON to stdout if asked. Return the exit status for bad input, 2."""
    from ..core.secrets import scrub_message

    message = scrub_message(message)
    if as_json:
        show_json(error={"code": code, "message": message, "file": file, "line": line})
    place = ":".join(str(part) for part in (file, line) if part is not None)
    print(f"{place or 'dualexam'}: {message}", file=sys.stderr)
    return 2
