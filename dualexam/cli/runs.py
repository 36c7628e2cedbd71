"""`dualexam runs`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from . import options as o
from .output import show, show_json


def runs(
    delete: Annotated[list[str] | None, Option(metavar="RUN", help="Delete this run, for good.")] = None,
    collect: Annotated[bool, Option("--collect", help="Delete the frames and files that no run uses.")] = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """List the stored runs, or delete some."""
    if delete or collect:
        return _clear(delete or [], collect, results, store, as_json)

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
            wording.cost(run.usage),
        )
    show([table if listed else "There are no runs yet. Try: dualexam wm --scenario minesweeper"])
    return 0


def _clear(names: list[str], collect: bool, results: Path, url: str | None, as_json: bool) -> int:
    from ..core.errors import printable
    from ..report.wording import counted
    from ..store import Store, clearing

    def say(line: str) -> None:
        if not as_json:
            print(line)

    with Store(results, url, create=False) as store:
        chosen = {run.id: run for run in map(store.run, names)}
        if collect:
            clearing.check_alone(store)
        clearing.delete_runs(store, list(chosen))
        for run in chosen.values():
            say(f"Deleted run {run.id} ({printable(run.info.name)}).")
        collected = clearing.collect(store) if collect else None
    if collected is None:
        say("To delete the frames and files that no run uses now: dualexam runs --collect")
    else:
        say(f"Deleted {counted(collected.blobs, 'unused blob')}, {collected.bytes / 1e6:,.1f} MB.")
        if collected.spared:
            say(f"Kept {collected.spared:,} that a live run may need. Collect again when it has ended.")
    if as_json:
        show_json(deleted=list(chosen), collected=collected and collected._asdict())
    return 0
