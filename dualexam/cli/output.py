"""Results go to stdout, and everything else to stderr."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from ..report.summary import Report


def console(*, stderr: bool = False) -> "Console":
    """Lines are wrapped only for a terminal."""
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, width=None if is_terminal else 400, markup=False, emoji=False, highlight=False)


def show(parts: Iterable["RenderableType"]) -> None:
    out = console()
    with out.capture() as captured:
        for part in parts:
            out.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_json(**fields: object) -> None:
    json.dump({"format": 1, **fields}, sys.stdout, indent=2)
    print()


def show_report(report: "Report", as_json: bool, *, failures: bool = True, every_line: bool = False) -> None:
    from ..report import terminal

    if as_json:
        show_json(**report.model_dump(mode="json"))
    else:
        show(terminal.render(report, failures=failures, most=None if every_line else terminal.MOST_LINES))


def fail(code: str, message: str, file: str | None = None, line: int | None = None, *, as_json: bool) -> int:
    from ..core.secrets import scrub_message

    message = scrub_message(message)
    if as_json:
        show_json(error={"code": code, "message": message, "file": file, "line": line})
    place = ":".join(str(part) for part in (file, line) if part is not None)
    print(f"{place or 'dualexam'}: {message}", file=sys.stderr)
    return 2
