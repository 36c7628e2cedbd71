"""`dualexam report`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from . import options as o
from .output import show_report


def report(
    runs: Annotated[list[str] | None, Argument(metavar="[RUN]...", help="By default, every run.")] = None,
    scores: Annotated[Path | None, Option(metavar="FILE", help="Index a table of category scores.")] = None,
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
    every_line: Annotated[bool, Option("--all", help="List every episode's first failure.")] = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Show runs side by side, with indices, ranks and coverage."""
    from ..api import load_report

    loaded = load_report(*runs or (), scores=scores, results=results, store=store)
    show_report(loaded, as_json or form == "json", failures=bool(runs) or every_line, every_line=every_line)
    return 0
