"""The commands as Python functions, for scripts and notebooks.

Bad input raises `InputError` before anything is spent.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .core import Agent, Case, Generator, InputError
from .core.plugins import exam_entry
from .core.results import RunResult
from .loading.config import ConfigSource, Distribution, Spending
from .loading.selection import Selection, select
from .report.cases import describe_left_out, export_case
from .report.comparison import Comparison, compare_runs
from .report.estimate import RunEstimate, estimate_run
from .report.score_table import read_scores
from .report.summary import Report, one_run_named, ranked, reportable, runs_named, summarise, summary_of
from .runtime import resume as resuming
from .runtime.gradings import correct_run, rescore_run
from .runtime.plan import Request, make_plans
from .runtime.runner import PlanLoader, Stop, Watcher, start_run
from .store import NoRunsError, Store, StoreError, blobs_of, paths_of

if TYPE_CHECKING:
    from .audit.export import Exported
    from .audit.findings import Verification


Names = str | Sequence[str]
"""One name, or several."""
Models = str | Agent | Generator | Sequence[str | Agent | Generator]
"""One model or several, each as its name or as an object."""
Paths = Path | str | Sequence[Path | str]
"""One path, or several."""


def run(
    track: str,
    model: Models = (),
    *,
    config: ConfigSource | Sequence[ConfigSource] = (),
    agent: Models = (),
    matched: bool = False,
    judge: Names | None = None,
    evidence: Literal["judge"] | None = None,
    category: Names = (),
    case: Names = (),
    spec: Paths = (),
    benchmark: str | None = None,
    suite: str | None = None,
    level: int | None = None,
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
    """Run an exam, as `dualexam agent`, `wm`, `pilot` and each suite of `memory` do.

    There is one run for each config and model. An argument that is set overrides the configs.

    Args:
        track: The name of the exam, such as `agent`, `wm`, `pilot` or a memory suite.
        model: The models under test, named as for --agent or --generator: `provider:model`, `my_file.py:MyClass` or a
            control. An agent or a generator that you have built may be given in place of a name.
        config: The configs, each a file, the name of a shipped example, or a dict.
        agent: The agents that work with each generator: the pilot's agents, or revisers.
        matched: Whether the pilot also plays the matched runs, which attribute each failure to the agent or the
            generator.
        judge: The judges, each as `provider:model`. Several judges vote.
        evidence: Set it to `judge` to have the judges grade in place of the probes.
        category: The categories, scenarios or environments to take.
        case: Globs over case ids, such as `*/01` for the first case of each spec.
        spec: Your own spec files, or folders of them, to use in place of the shipped specs.
        benchmark: The name of a known benchmark, to take in place of the shipped specs.
        suite: A named subset of the inventory, such as `quick`.
        level: The one level at which to take every family of agent cases.
        split: A private name from which new cases of the same shape are generated.
        limit: The number of cases to take from the start of the selection.
        repeats: The number of episodes for each case.
        concurrency: The number of episodes that are played at a time.
        workers: The number of processes on this machine to play in. Give at most one of `workers`, `gpus` and
            `cluster`.
        gpus: The devices to play on with one process each, such as `"0-7"` or `[0, 2]`.
        cluster: The address of a Dask scheduler whose workers play the episodes.
        tags: Labels to store with each run.
        allow_partial: Whether to leave out the cases that this machine cannot run, and not refuse to start.
        budget_usd: The most dollars that each run may spend.
        budget_tokens: The most tokens that each run may use.
        base_url: The address of the hosted model's server.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.

    Returns:
        A report that ranks the runs. A run that stopped early is in it too, with its reason.

    Raises:
        InputError: If an argument, a config or a spec is wrong, or this machine cannot run the cases.
    """
    chosen = _as_sequence(category), _as_sequence(case), _as_sequence(spec, str | Path), suite, limit
    request = Request(
        Selection(exam_entry(track).name, *chosen, split, level=level, benchmark=benchmark),
        _as_models(model),
        _as_sequence(config, str | Path | Mapping),
        _as_sequence(judge or ()),
        repeats,
        concurrency,
        tags or {},
        allow_partial,
        evidence,
        _as_models(agent),
        {"matched": True} if matched else {},
        Distribution.given(workers, gpus, cluster),
        Spending(budget_usd, budget_tokens, base_url),
    )
    return run_request(request, results, store)


def run_request(request: Request, results: Path | str, url: str | None, watcher: Watcher | None = None) -> Report:
    """Run everything that a request asks for, one run after another, and return the ranked report.

    All models are loaded before the first run starts. `url` is the database's, and `watcher` is shown the progress.
    """
    finished: list[RunResult] = []
    with PlanLoader(blobs_of(results)) as loader:
        plans = [replace(plan, store_paths=paths_of(results, url)) for plan in make_plans(request)]
        waiting = [loader.load(plan, allow_partial=request.allow_partial) for plan in plans]
        opened = loader.enter_context(Store(results, url))
        while waiting:
            cases = waiting[0].plan.cases
            run_id, stop = start_run(opened, waiting.pop(0), watcher)  # Each model is freed after its run.
            finished.append(_result(opened, run_id, stop, cases))
            if stop and stop.code in ("interrupted", "store_failed"):
                break

        def of_other_exams() -> list[RunResult]:
            return [summarise(opened, each) for each in reportable(opened.runs()) if each.info.exam != finished[0].exam]

        return ranked(finished, of_other_exams).stored_in(results, url)


def estimate_request(request: Request, results: Path | str, url: str | None) -> list[RunEstimate]:
    """Return the expected calls and cost of each run of a request, for a dry run. No model is called."""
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
    """Finish a run that stopped, as `dualexam resume` does.

    Args:
        run: The run's id, a unique prefix of it, `latest`, its config's name or a tag.
        config: The config to use, in place of the run's own file as it now stands. Only settings that cannot change a
            score may differ.
        concurrency: The number of episodes that are played at a time.
        workers: The number of processes on this machine to play in.
        gpus: The devices to play on with one process each.
        cluster: The address of a Dask scheduler whose workers play the episodes.
        budget_usd: A new cap in dollars. It includes what the run has already spent.
        budget_tokens: A new cap in tokens. It includes what the run has already used.
        base_url: A new address of the hosted model's server.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.

    Returns:
        A report of the run.

    Raises:
        InputError: If there is no such run, another process is running it, or its models or cases have changed.
    """
    spending = Spending(budget_usd, budget_tokens, base_url)
    changes = resuming.Changes(config, concurrency, spending, Distribution.given(workers, gpus, cluster))
    return resume_run(run, changes, results, store)


def resume_run(
    name: str, changes: resuming.Changes, results: Path | str, url: str | None, watcher: Watcher | None = None
) -> Report:
    """Resume the run that `name` stands for with these changes, and return its report."""
    with Store(results, url, create=False) as opened:
        run_id = one_run_named(opened, name).id
        opened.check_writable()
        try:
            stop = resuming.resume_stored_run(opened, run_id, changes, watcher)
        except StoreError as error:
            stop = Stop(str(error), error.stop_code)
        return ranked([_result(opened, run_id, stop)]).stored_in(results, url)


def rescore(
    run: str = "latest", *, spec: Paths = (), results: Path | str = "results", store: str | None = None
) -> Report:
    """Grade a run's stored evidence again, with no model call, and return its report. The earlier grading is kept.

    A case is replayed if its record lacks what the grader needs. One that cannot be replayed keeps its grading.

    Args:
        run: The run's id, a unique prefix of it, `latest`, its config's name or a tag.
        spec: Corrected copies of the run's specs to grade it against. Only how its cases are graded may differ.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.
    """
    with Store(results, store, create=False) as opened:
        run_id = one_run_named(opened, run).id
        opened.check_writable()
        if corrected := _as_sequence(spec, str | Path):
            correct_run(opened, run_id, [Path(each) for each in corrected])
        else:
            rescore_run(opened, run_id)
        return ranked([_result(opened, run_id, None)]).stored_in(results, store)


def load_report(
    *runs: str, scores: Path | str | None = None, results: Path | str = "results", store: str | None = None
) -> Report:
    """Return a report that ranks stored runs, as `dualexam report` does.

    Args:
        runs: The runs, each as an id, a unique prefix, `latest`, a config's name or a tag. If neither these nor
            `scores` are given, every run is reported.
        scores: A file of category scores that were measured elsewhere. Its rows are indexed and ranked too.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.
    """
    listed = [] if scores is None else read_scores(Path(scores))
    if runs or scores is None:
        with Store(results, store, create=False) as opened:
            named = {each.id: each for name in runs for each in runs_named(opened, name)}
            stored = named.values() if runs else reportable(opened.runs())
            listed = [summarise(opened, each) for each in stored] + listed
    return ranked(listed).stored_in(results, store)


def compare(*runs: str, results: Path | str = "results", store: str | None = None) -> Comparison:
    """Return the paired differences between each two of the runs, on the cases that both scored.

    The result can be indexed and iterated as its `pairs`.

    Args:
        runs: The runs, each as an id, a unique prefix, `latest`, a config's name or a tag.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.
    """
    with Store(results, store, create=False) as opened:
        return compare_runs(opened, [each for name in runs for each in runs_named(opened, name)])


def export_audit(
    *runs: str, out: Path | str, licence: str | None = None, results: Path | str = "results", store: str | None = None
) -> "Exported":
    """Write runs and all their evidence to an audit bundle. The result holds the digest to publish.

    Args:
        runs: The runs, each as an id, a unique prefix, `latest`, a config's name or a tag.
        out: The new folder or zip file to write.
        licence: The URL of the bundle's licence.
        results: The folder in which runs are kept.
        store: The URL of a database to use instead of SQLite in that folder.
    """
    from .audit.export import export_runs

    with Store(results, store, create=False) as opened:
        return export_runs(opened, [each.id for name in runs for each in runs_named(opened, name)], Path(out), licence)


def verify_audit(
    path: Path | str,
    *,
    digest: str | None = None,
    replay: bool = False,
    spec: Paths = (),
    most_gigabytes: float = 100.0,
) -> "Verification":
    """Check an audit bundle, as `dualexam audit verify` does. The result's `ok` is true if no fault was found.

    Args:
        path: The bundle's folder or zip file.
        digest: The digest that was published, which the bundle must have.
        replay: Whether to also take the recorded actions again in the environments.
        spec: With `replay`, your own copies of specs to trust, as files or folders.
        most_gigabytes: The most that the bundle may hold.
    """
    from .audit.verify import verify_bundle

    return verify_bundle(Path(path), digest, replay, _as_sequence(spec, str | Path), most_gigabytes)


def list_cases(
    track: str | None = None,
    *,
    category: Names = (),
    case: Names = (),
    spec: Paths = (),
    benchmark: str | None = None,
    suite: str | None = None,
    level: int | None = None,
    split: str | None = None,
    limit: int | None = None,
) -> list[Case]:
    """Return the selected cases, in the order in which a run takes them.

    Args:
        track: The name of a track or an exam. By default, all are listed.
        category: The categories, scenarios or environments to take.
        case: Globs over case ids, such as `*/01` for the first case of each spec.
        spec: Your own spec files, or folders of them, to use in place of the shipped specs.
        benchmark: The name of a known benchmark, to take in place of the shipped specs.
        suite: A named subset of the inventory, such as `quick`.
        level: The one level at which to take every family of agent cases.
        split: A private name from which new cases of the same shape are generated.
        limit: The number of cases to take from the start of the selection.
    """
    rest = _as_sequence(category), _as_sequence(case), _as_sequence(spec, str | Path), suite, limit
    return select(Selection(track, *rest, split, level=level, benchmark=benchmark))


def export_inputs(cases: Sequence[Case], folder: Path | str) -> list[Path]:
    """Write each case's `start.png` and `steps.json`, for a generator that runs elsewhere.

    Args:
        cases: World-model cases, such as `list_cases` returns.
        folder: The folder under which each case gets a folder of its own.

    Returns:
        The folder of each case.

    Raises:
        InputError: If an agent, and not a script, chooses the actions of one of the cases.
    """
    if others := [each.id for each in _as_sequence(cases, Case) if each.spec.is_played]:
        raise InputError(f"{others[0]} is not a world-model case")
    folders = [export_case(each, Path(folder)) for each in cases]
    for line in describe_left_out(cases, Path(folder)):
        logging.getLogger(__name__).warning("%s", line)
    return folders


def _result(store: Store, run_id: str, stop: Stop | None, cases: Sequence[Case] = ()) -> RunResult:
    """Summarise a run. Its `cases` are read from the store unless they are given.

    The result has the reason for a stop even if that could not be written to the store.
    """
    result = summary_of(store, store.run(run_id), cases or store.cases(run_id), store.each_episode(run_id))
    if stop and result.status == "stopped":
        return result.model_copy(update={"reason": stop.reason, "reason_code": stop.code})
    return result


def _as_models(given: Models) -> Sequence[object]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _as_sequence(value: object, kinds: Any = str) -> Sequence[Any]:
    """Return one value or several as a sequence. Raises `InputError` if any is not of these types."""
    values = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    if wrong := [each for each in values if not isinstance(each, kinds)]:
        raise InputError(f"expected {getattr(kinds, '__name__', 'a name or a path')}, not {wrong[0]!r}")
    return values
