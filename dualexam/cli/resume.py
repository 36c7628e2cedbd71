"""`dualexam resume`."""

from typing import Annotated

from typer import Option

from . import options as o
from .output import show_report


def resume(
    run: o.Run,
    config: Annotated[str | None, Option(metavar="FILE", help="By default, the run's own config as it now is.")] = None,
    concurrency: o.Concurrency = None,
    workers: o.Workers = None,
    gpus: o.Gpus = None,
    cluster: o.Cluster = None,
    budget_usd: Annotated[float | None, Option(metavar="DOLLARS", help="A new cap, for the whole run.")] = None,
    budget_tokens: Annotated[int | None, Option(metavar="N", help="A new cap, for the whole run.")] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Finish a run, and continue its invalid episodes.

    Stored replies and frames are used again, and a scored episode is never retried.
    """
    from ..api import resume_run
    from ..exams.config import Spread
    from ..exams.resume import Changes
    from .progress import watching

    changes = Changes(config, concurrency, budget_usd, budget_tokens, Spread.given(workers, gpus, cluster))
    with watching() as watcher:
        report = resume_run(run, changes, results, store, watcher)
    show_report(report, as_json)
    return 0 if report.ok else 1
