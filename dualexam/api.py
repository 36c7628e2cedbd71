"""The commands, for scripts and notebooks. Bad input raises `InputError` before anything is spent."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .core import Case, InputError
from .core.plugins import exam_entry
from .core.results import RunResult
from .loading.config import ConfigSource, Distribution, Spending
from .loading.selection import Selection, select
from .report.cases import describe_left_out, export_case
from .report.comparison import Comparison, compare_runs
from .report.estimate import RunEstimate, estimate_run
from .report.score_table import read_scores
from .report.summary import Report, ranked, reportable, summarise
from .runtime import resume as resuming
from .runtime.distributed import PlanLoader
from .runtime.gradings import rescore_run
from .runtime.plan import Request, make_plans
from .runtime.runner import Stop, Watcher, start_run
from .store import NoRunsError, Store, StoreError, blobs_of, paths_of

if TYPE_CHECKING:
    from .audit.export import Exported
    from .audit.findings import Verification


Names = str | Sequence[str]
Paths = Path | str | Sequence[Path | str]


def run(
    track: str,
    model: Names = (),
    *,
    config: ConfigSource | Sequence[ConfigSource] = (),
    agent: Names = (),
    matched: bool = False,
    judge: Names | None = None,
    evidence: Literal["judge"] | None = None,
    category: Names = (),
    case: Names = (),
    spec: Paths = (),
    suite: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    repeats: int | None = None,
    concurrency: int | None = None,
    workers: int | None = None,
    gpus: str | Sequence[int] | None = None,
    cluster: str | None = None,
    tags: Mapping[str, str] | None = None,
    allow_partial: bool = False,
    budget_usd: float | None = None,
    budget_tokens: int | None = None,
    base_url: str | None = None,
    results: Path | str = "results",
    store: str | None = None,
) -> Report:
    """Runs an exam, as `dualexam agent`, `wm`, `pilot` and each suite of `memory` do.

    `model` holds the names that --agent or --generator would, and a `config` may be a dict.
    Beside a generator, `agent` names the pilot's agents, or revisers.
    """
    chosen = _many(category), _many(case), _many(spec, str | Path), suite, limit
    request = Request(
        Selection(exam_entry(track).name, *chosen, split),
        _many(model),
        _many(config, str | Path | Mapping),
        _many(judge or ()),
        repeats,
        concurrency,
        tags or {},
        allow_partial,
        evidence,
        _many(agent),
        {"matched": True} if matched else {},
        Distribution.given(workers, gpus, cluster),
        Spending(budget_usd, budget_tokens, base_url),
    )
    return run_request(request, results, store)


def run_request(request: Request, results: Path | str, url: str | None, watcher: Watcher | None = None) -> Report:
    finished: list[RunResult] = []
    with PlanLoader(blobs_of(results)) as loader:
        plans = [replace(plan, store_paths=paths_of(results, url)) for plan in make_plans(request)]
        waiting = [loader.load(plan, allow_partial=request.allow_partial) for plan in plans]
        opened = loader.enter_context(Store(results, url))
        while waiting:
            run_id, stop = start_run(opened, waiting.pop(0), watcher)  # Each model is let go after its run.
            finished.append(_result(opened, run_id, stop))
            if stop and stop.code in ("interrupted", "store_failed"):
                break

        def of_other_exams() -> list[RunResult]:
            return [summarise(opened, each) for each in reportable(opened.runs()) if each.info.exam != finished[0].exam]

        return ranked(finished, of_other_exams)


def estimate_request(request: Request, results: Path | str, url: str | None) -> list[RunEstimate]:
    plans = make_plans(request)
    try:
        with Store(results, url, create=False) as opened:
            return [estimate_run(plan, opened) for plan in plans]
    except NoRunsError:
        return [estimate_run(plan, None) for plan in plans]


def resume(
    run: str = "latest",
    *,
    config: ConfigSource | None = None,
    concurrency: int | None = None,
    workers: int | None = None,
    gpus: str | Sequence[int] | None = None,
    cluster: str | None = None,
    budget_usd: float | None = None,
    budget_tokens: int | None = None,
    base_url: str | None = None,
    results: Path | str = "results",
    store: str | None = None,
) -> Report:
    """Finishes a run, as `dualexam resume` does."""
    spending = Spending(budget_usd, budget_tokens, base_url)
    changes = resuming.Changes(config, concurrency, spending, Distribution.given(workers, gpus, cluster))
    return resume_run(run, changes, results, store)


def resume_run(
    name: str, changes: resuming.Changes, results: Path | str, url: str | None, watcher: Watcher | None = None
) -> Report:
    with Store(results, url, create=False) as opened:
        run_id = opened.run(name).id
        opened.check_writable()
        try:
            stop = resuming.resume_stored_run(opened, run_id, changes, watcher)
        except StoreError as error:
            stop = Stop(str(error), error.stop_code)
        return ranked([_result(opened, run_id, stop)])


def rescore(run: str = "latest", *, results: Path | str = "results", store: str | None = None) -> Report:
    """Grades a run's stored evidence again, with no model call. The earlier grading is kept.

    A case is replayed if its record lacks what the grader needs. One that cannot be replayed keeps its grading.
    """
    with Store(results, store, create=False) as opened:
        run_id = opened.run(run).id
        opened.check_writable()
        rescore_run(opened, run_id)
        return ranked([_result(opened, run_id, None)])


def load_report(
    *runs: str, scores: Path | str | None = None, results: Path | str = "results", store: str | None = None
) -> Report:
    """The named runs and the rows of a score table; with neither, every run."""
    listed = [] if scores is None else read_scores(Path(scores))
    if runs or scores is None:
        with Store(results, store, create=False) as opened:
            stored = {each.id: each for each in map(opened.run, runs)}.values() if runs else reportable(opened.runs())
            listed = [summarise(opened, each) for each in stored] + listed
    return ranked(listed)


def compare(*runs: str, results: Path | str = "results", store: str | None = None) -> Comparison:
    """Paired differences between each two of the runs, on the cases that both scored."""
    with Store(results, store, create=False) as opened:
        return compare_runs(opened, [opened.run(name) for name in runs])


def export_audit(
    *runs: str, out: Path | str, licence: str | None = None, results: Path | str = "results", store: str | None = None
) -> "Exported":
    """Writes the runs and all their evidence to a new folder or zip, and gives the digest to publish."""
    from .audit.export import export_runs

    with Store(results, store, create=False) as opened:
        return export_runs(opened, runs, Path(out), licence)


def verify_audit(
    path: Path | str,
    *,
    digest: str | None = None,
    replay: bool = False,
    spec: Paths = (),
    most_gigabytes: float = 100.0,
) -> "Verification":
    """Checks a bundle, as `dualexam audit verify` does. Its `ok` says whether no fault was found."""
    from .audit.verify import verify_bundle

    return verify_bundle(Path(path), digest, replay, _many(spec, str | Path), most_gigabytes)


def list_cases(
    track: str | None = None,
    *,
    category: Names = (),
    case: Names = (),
    spec: Paths = (),
    split: str | None = None,
    limit: int | None = None,
) -> list[Case]:
    """In the order in which a run takes them."""
    rest = _many(category), _many(case), _many(spec, str | Path), None, limit
    return select(Selection(track, *rest, split))


def export_inputs(cases: Sequence[Case], folder: Path | str) -> list[Path]:
    """Writes each world-model case's `start.png` and `steps.json`, for a generator that runs elsewhere."""
    if others := [each.id for each in _many(cases, Case) if each.spec.is_played]:
        raise InputError(f"{others[0]} is not a world-model case")
    folders = [export_case(each, Path(folder)) for each in cases]
    for line in describe_left_out(cases, Path(folder)):
        logging.getLogger(__name__).warning("%s", line)
    return folders


def _result(store: Store, run_id: str, stop: Stop | None) -> RunResult:
    """With the reason for a stop even where the store could no longer be told."""
    result = summarise(store, store.run(run_id))
    if stop and result.status == "stopped":
        return result.model_copy(update={"reason": stop.reason, "reason_code": stop.code})
    return result


def _many(value: object, kinds: Any = str) -> Sequence[Any]:
    values = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    if wrong := [each for each in values if not isinstance(each, kinds)]:
        raise InputError(f"expected {getattr(kinds, '__name__', 'a name or a path')}, not {wrong[0]!r}")
    return values
