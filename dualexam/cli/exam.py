"""What the commands that run an exam share: their options, running it, a dry run, and exporting its inputs."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from . import options as o
from .options import CaseOptions, with_option_groups
from .output import show, show_json, show_report, watching

if TYPE_CHECKING:
    from ..loading.selection import Selection
    from ..report.summary import Report
    from ..runtime.plan import Request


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
    from ..report.estimate import render_estimates

    if shared.dry_run:
        with watching():
            estimates = estimate_request(request, shared.results, shared.store)
        if shared.as_json:
            show_json(runs=[], plans=[each.model_dump(mode="json") for each in estimates])
        else:
            show(render_estimates(estimates))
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
