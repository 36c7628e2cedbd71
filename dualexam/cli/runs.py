"""`dualexam runs`."""

from datetime import datetime

from . import options as o
from .output import show, show_json


def runs(results: o.Results = o.RESULTS, store: o.StoreUrl = None, as_json: o.Json = False) -> int:
    """List the stored runs."""
    from ..api import load_report
    from ..report import wording
    from ..report.terminal import coverage, new_table
    from ..store import NoRunsError

    try:
        listed = load_report(results=results, store=store).runs
    except NoRunsError:
        listed = ()
    if as_json:
        show_json(runs=[run.model_dump(mode="json", exclude={"episodes"}) for run in listed])
        return 0
    table = new_table("run", "started", "track", "config", "status", "scored", "score", "cost", left=5)
    for run in listed:
        started = datetime.fromisoformat(run.provenance.created).astimezone() if run.provenance else None
        tags = "".join(f" {key}={value}" for key, value in run.tags.items())
        table.add_row(
            run.id,
            f"{started:%m-%d %H:%M}",
            run.track,
            wording.plain(run.config) + wording.plain(" (control)" * run.control + tags, "dim"),
            run.status,
            coverage(run),
            wording.score(next(iter(run.indices.values())).value),
            wording.dollars(run.usage.usd),
        )
    show([table if listed else "There are no runs yet. Try: dualexam wm --scenario minesweeper"])
    return 0
