"""What the commands that run an exam share: their options, running it, a dry run, and exporting its inputs."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from . import options as o
from .options import CaseOptions, with_option_groups
from .output import show, show_json, show_report, watching

if TYPE_CHECKING:
    from rich.console import RenderableType

    from ..loading.selection import Selection
    from ..report.estimate import RunEstimate
    from ..report.summary import Report
    from ..runtime.plan import Request

_CASES_LISTED = 60


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options that every exam's command takes."""

    config: o.Configs = None
    judge: o.Judges = None
    selecting: CaseOptions
    repeats: o.RepeatsOption = None
    concurrency: o.Concurrency = None
    budget_usd: o.BudgetUsd = None
    budget_tokens: o.BudgetTokens = None
    base_url: o.BaseUrl = None
    workers: o.Workers = None
    gpus: o.Gpus = None
    cluster: o.Cluster = None
    tag: o.Tags = None
    allow_partial: o.AllowPartial = False
    dry_run: o.DryRun = False
    results: o.Results = o.RESULTS
    store: o.StoreUrl = None
    as_json: o.AsJson = False

    def request(self, selection: "Selection", names: list[str] | None, **own: Any) -> "Request":
        """Return the request to run the named models on a selection. `own` holds further fields of the request."""
        from ..loading.config import Distribution, Spending
        from ..runtime.plan import Request

        rest = self.repeats, self.concurrency, _tags(self.tag), self.allow_partial
        distribution = Distribution.given(self.workers, self.gpus, self.cluster)
        own |= {"distribution": distribution, "spending": Spending(self.budget_usd, self.budget_tokens, self.base_url)}
        return Request(selection, names or (), self.config or (), self.judge or (), *rest, **own)


def run_exam(request: "Request", shared: RunOptions) -> int:
    """Run a request, or only estimate it in a dry run. Show the result, and return the exit status."""
    from ..api import estimate_request, run_request

    if shared.dry_run:
        with watching():
            estimates = estimate_request(request, shared.results, shared.store)
        if shared.as_json:
            show_json(runs=[], plans=[each.model_dump(mode="json") for each in estimates])
        else:
            show(_render_estimates(estimates))
        return 0
    with watching() as watcher:
        report = run_request(request, shared.results, shared.store, watcher)
    show_report(report, shared.as_json, source=(shared.results, shared.store))
    if not shared.as_json:
        _say_how_to_see_pictures(report, shared)
    return 0 if report.ok else 1


def export_inputs_of(selection: "Selection", folder: Path, shared: RunOptions) -> int:
    """Write the inputs of the selected cases to a folder, say how to score the outputs, and return the exit status."""
    from ..core.exam import exam_named
    from ..loading.selection import command_of, select
    from ..report.cases import describe_left_out, export_case, left_out_formats
    from ..report.wording import counted

    cases, dry_run = select(selection), shared.dry_run
    folders = {each.id: str(folder / each.id if dry_run else export_case(each, folder)) for each in cases}
    if shared.as_json:
        exported = [
            {
                "case": each.id,
                "folder": folders[each.id],
                "unsupported": {} if dry_run else left_out_formats(each, folder),
            }
            for each in cases
        ]
        show_json(exported=exported)
        return 0
    print(f"{'Would write' if dry_run else 'Wrote'} {counted(len(folders), 'case')} to {folder}.")
    print("_cameras/ has their poses and keys, in the formats of camera-controlled models.")
    for line in () if dry_run else describe_left_out(cases, folder):
        print(line)
    print("In steps.json, `prompt` is for an image model and `video_prompt` is for a video model.")
    what = (
        "01.png, 02.png, ... or one video"
        if exam_named(cases[0].spec.exam).has_script_prompt
        else "01.mp4, 02.mp4, ... or one video"
    )
    print(f"Put {what} beside each start.png, then score them:")
    chosen = {"--scenario": selection.categories, "--case": selection.cases, "--spec": selection.specs}
    flags = [(flag, value) for flag, values in chosen.items() for value in values]
    single = {"--suite": selection.suite, "--split": selection.split, "--limit": selection.limit}
    flags += [(flag, str(value)) for flag, value in single.items() if value]
    words = ["--generator", f"folder:{folder}", *(str(word) for pair in flags for word in pair)]
    print(f"  dualexam {command_of(cases[0].spec.exam)} {shlex.join(words)}")
    return 0


def standard_command(exam: str, about: str | None) -> Callable[..., int]:
    """Return the command of an exam that has no `cli.py` of its own. `about` is its help text."""

    def command(
        agents: o.Agents = None, generators: o.Generators = None, category: o.Categories = None, *, shared: RunOptions
    ) -> int:
        from ..core.exam import exam_named

        selection = shared.selecting.on(exam, category)
        if exam_named(exam).world == "generator":
            return run_exam(shared.request(selection, generators, agents=agents or ()), shared)
        if generators:
            raise typer.BadParameter(f"{exam} tests no generator", param_hint="--generator")
        return run_exam(shared.request(selection, agents), shared)

    command.__doc__ = about
    return with_option_groups(command)


def _say_how_to_see_pictures(report: "Report", shared: RunOptions) -> None:
    """Print the commands that show the runs' illustrations, if their exam draws any."""
    from ..core.exam import exam_named

    runs = [run for run in report.runs if any(each.outcome == "scored" for each in run.episodes)]
    if runs and (subject := exam_named(runs[0].exam).illustrates):
        where = "" if shared.results == o.RESULTS else f" --results {shlex.quote(str(shared.results))}"
        page = f"dualexam report {' '.join(run.id for run in runs)}{where} --format html > report.html"
        print(f"To see {subject}: `dualexam view{where}`, or `{page}`")


def _tags(given: list[str] | None) -> dict[str, str]:
    pairs = [tag.partition("=") for tag in given or ()]
    if not all(key and equals for key, equals, _ in pairs):
        raise typer.BadParameter("expected KEY=VALUE", param_hint="--tag")
    return {key: value for key, _, value in pairs}


def _render_estimates(estimates: Sequence["RunEstimate"]) -> Iterator["RenderableType"]:
    """Yield the cases, calls and cost of each run of a dry run, for a terminal."""
    from ..report.terminal import new_table
    from ..report.wording import counted, dollars, plain

    for cases in dict.fromkeys(each.cases for each in estimates):
        table = new_table("spec", "cases", left=2)
        numbers: dict[str, list[str]] = {}
        for spec, _, number in (case.rpartition("/") for case in sorted(cases)):
            numbers.setdefault(spec, []).append(number)
        for spec, own in numbers.items():
            table.add_row(spec, " ".join(own) if len(own) <= _CASES_LISTED else counted(len(own), "case"))
        yield from (table, "")
    for each in estimates:
        calls = f"about {counted(each.calls, 'call')} (at most {each.most_calls:,})"
        yield plain(f"{each.config}: {counted(len(each.cases), 'case')}, {counted(each.episodes, 'episode')}", "bold")
        if each.most_calls:
            yield from (plain(f"  {calls}, {_cost_in_words(each)}"), plain(f"  This rests on {each.basis}."))
        else:
            yield plain("  no calls, no cost")
        if each.usd_range and each.budget_usd and each.usd_range[1] > each.budget_usd:
            verb = "is" if each.usd and each.usd > each.budget_usd else "may be"
            yield plain(
                f"  That {verb} over the budget of {dollars(each.budget_usd)}, so the run may stop early.", "yellow"
            )
        if each.clusters:
            yield plain(f"  {_power_in_words(each.clusters, each.detectable_difference)}")
        if each.left_out:
            yield plain(
                f"  These figures leave out {counted(len(each.left_out), 'case')} that cannot run here.", "yellow"
            )
        yield from (plain(f"  missing: {missing}", "yellow") for missing in each.missing)
    yield "Nothing was run."


def _power_in_words(count: int, points: float | None) -> str:
    from ..report.comparison import DISAGREEMENT
    from ..report.wording import counted

    clusters = f"With {counted(count, 'cluster')} of related cases"
    if points is None:
        return f"{clusters}, `compare` could not reliably tell this run from any other. Take more specs for that."
    return (
        f"{clusters}, `compare` would detect a difference of about {points:.0f} points "
        f"(80% power, if two models disagree on {DISAGREEMENT:.0%} of cases)."
    )


def _cost_in_words(estimate: "RunEstimate") -> str:
    from ..report.wording import dollars

    if estimate.usd is None or estimate.usd_range is None:
        return "cost unknown: the model has no price"
    low, high = estimate.usd_range
    return f"about {dollars(estimate.usd)}" + (
        f", in a range of {dollars(low)} to {dollars(high)}" if low < high else ""
    )
