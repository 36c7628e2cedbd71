"""The commands on stored runs: `dualexam runs`, `resume` and `rescore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from . import options as o
from .output import show, show_json, show_report, watching


def runs(
    delete: Annotated[list[str] | None, Option(metavar="RUN", help="Delete this run, for good.")] = None,
    collect: Annotated[bool, Option("--collect", help="Delete the frames and files that no run uses.")] = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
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
            wording.plain(run.config) + wording.plain((" (control)" if run.control else "") + tags, "dim"),
            run.status,
            coverage(run),
            wording.score(next(iter(run.indices.values())).value),
            wording.cost(run.usage),
        )
    show([table if listed else "There are no runs yet. Try: dualexam wm --scenario minesweeper"])
    return 0


def resume(
    run: o.Run,
    config: Annotated[
        str | None, Option(metavar="FILE", help="A config to use in place of the run's own file.")
    ] = None,
    concurrency: o.Concurrency = None,
    workers: o.Workers = None,
    gpus: o.Gpus = None,
    cluster: o.Cluster = None,
    budget_usd: o.BudgetUsd = None,
    budget_tokens: o.BudgetTokens = None,
    base_url: o.BaseUrl = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Finish a run, and continue its invalid episodes.

    Stored replies and frames are used again, and a scored episode is never retried.
    """
    from ..api import resume_run
    from ..loading.config import Distribution, Spending
    from ..runtime.resume import Changes

    spending = Spending(budget_usd, budget_tokens, base_url)
    changes = Changes(config, concurrency, spending, Distribution.given(workers, gpus, cluster))
    with watching() as watcher:
        report = resume_run(run, changes, results, store, watcher)
    show_report(report, as_json, source=(results, store))
    return 0 if report.ok else 1


def rescore(
    run: o.Run,
    spec: Annotated[list[Path] | None, Option(metavar="PATH", help="A corrected spec to grade against.")] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Grade a run's stored evidence again.

    No model is called, and the earlier grading is kept. A case is replayed in its environment only if its record
    lacks what the grader needs.
    """
    from .. import api
    from ..report.boards import needs_rescoring

    with watching():
        report = api.rescore(run, spec=spec or (), results=results, store=store)
    show_report(report, as_json, source=(results, store))
    if not (spec or as_json) and any(each.inventory.suite == "custom" for each in report.runs):
        print("The run was graded against its own stored copy of each spec. To use a corrected one, add --spec FILE.")
    return 0 if report.ok and not any(map(needs_rescoring, report.runs)) else 1


def _clear(names: list[str], collect: bool, results: Path, url: str | None, as_json: bool) -> int:
    """Delete the named runs, and with `collect` also the blobs that no run uses."""
    from ..core.errors import printable
    from ..report.wording import counted
    from ..store import Store, gc

    def say(line: str) -> None:
        if not as_json:
            print(line)

    with Store(results, url, create=False) as store:
        chosen = {run.id: run for run in map(store.run, names)}
        if collect:
            gc.check_alone(store)
        gc.delete_runs(store, list(chosen))
        for run in chosen.values():
            say(f"Deleted run {run.id} ({printable(run.info.name)}).")
        collected = gc.collect(store) if collect else None
    if collected is None:
        say("To delete the frames and files that no run uses now: dualexam runs --collect")
    else:
        say(f"Deleted {counted(collected.blobs, 'unused blob')}, {collected.bytes / 1e6:,.1f} MB.")
        if collected.spared:
            say(f"Kept {collected.spared:,} that a live run may need. Collect again when it has ended.")
    if as_json:
        show_json(deleted=list(chosen), collected=collected and collected._asdict())
    return 0
