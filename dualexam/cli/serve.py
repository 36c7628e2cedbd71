"""`dualexam serve`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Option

from . import options as o
from .output import show_report
from .selecting import Selecting
from .sharing import sharing

_PORT = "Listen for HTTP on 127.0.0.1; 0 takes a free port. By default, stdin and stdout."


@sharing
def serve(
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help=_PORT)] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="The run's name in reports.")] = None,
    config: o.OwnConfig = None,
    category: o.Categories = None,
    *,
    selecting: Selecting,
    repeats: o.Repeats = None,
    allow_partial: o.AllowPartial = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Offer the agent track's cases, one after another, as MCP tools."""
    from ..api import run_request
    from ..exams.config import read_config
    from ..exams.plan import Request
    from .progress import watching

    written = read_config(config)[1].data if config else {}
    own = {"agent": {"provider": "serve", "port": port}, "name": name or written.get("name") or "serve"}
    selection = selecting.on("agent", category)
    request = Request(selection, configs=[written | own], repeats=repeats, concurrency=1, allow_partial=allow_partial)
    with watching() as watcher:
        report = run_request(request, results, store, watcher)
    with redirect_stdout(sys.stderr if port is None else sys.stdout):
        show_report(report, as_json)
    return 0 if report.ok else 1
