"""`dualexam report`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from . import options as o
from .output import show, show_json, show_report


def report(
    runs: Annotated[list[str] | None, Argument(metavar="[RUN]...", help="By default, every run.")] = None,
    scores: Annotated[Path | None, Option(metavar="FILE", help="Index a table of category scores.")] = None,
    form: Annotated[Literal["table", "json", "csv", "md", "html"], Option("--format")] = "table",
    trend: Annotated[str | None, Option(metavar="TAG", help="Follow the score across the values of a tag.")] = None,
    every_line: Annotated[bool, Option("--all", help="List every episode's first failure.")] = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Show runs side by side, with indices, ranks and coverage."""
    from ..api import load_report
    from ..report import trends, wording

    loaded = load_report(*runs or (), scores=scores, results=results, store=store)
    followed = trends.trends(loaded, trend) if trend else []
    if as_json or form == "json":
        plotted = {"trends": [each.model_dump(mode="json") for each in followed]} if trend else {}
        show_json(**loaded.model_dump(mode="json"), **plotted)
    elif form != "table":
        from ..report.documents import as_csv, as_html, as_markdown

        print({"csv": as_csv, "md": as_markdown, "html": as_html}[form](loaded, followed), end="")
    elif trend:
        show([*trends.render(followed), *(wording.plain(note, "dim") for note in loaded.notes)])
    else:
        show_report(loaded, as_json=False, failures=bool(runs) or every_line, every_line=every_line)
    return 0
