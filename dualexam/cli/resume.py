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
    budget_usd: o.BudgetUsd = None,
    budget_tokens: o.BudgetTokens = None,
    base_url: o.BaseUrl = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Finish a run, and continue its invalid episodes.

    Stored replies and frames are used again, and a scored episode is never retried.
    """
    from ..api import resume_run
    from ..exams.config import Spending, Spread
    from ..exams.resume import Changes
    from .progress import watching

    spending = Spending(budget_usd, budget_tokens, base_url)
    changes = Changes(config, concurrency, spending, Spread.given(workers, gpus, cluster))
    with watching() as watcher:
        report = resume_run(run, changes, results, store, watcher)
    show_report(report, as_json)
    return 0 if report.ok else 1
