"""`dualexam agent` and `dualexam wm`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from . import options as o
from .output import show, show_json, show_report

if TYPE_CHECKING:
    from ..exams.plan import Request

_AGENT = "provider:model, my_file.py:MyClass, or a control: oracle, noop, random."
_GENERATOR = (
    "provider:model, folder:DIR, command:LINE, my_file.py:MyClass, or a control: reference, frozen, forgetful, noise."
)
_EXPORT = "Write each case's first frame and prompts, and run nothing."


def agent(
    names: Annotated[list[str] | None, Option("--agent", metavar="NAME", help=_AGENT)] = None,
    config: o.Configs = None,
    category: o.Categories = None,
    judge: o.Judges = None,
    suite: o.Suite = None,
    case: o.Cases = None,
    spec: o.Specs = None,
    limit: o.Limit = None,
    repeats: o.Repeats = None,
    concurrency: o.Concurrency = None,
    tag: o.Tags = None,
    allow_partial: o.AllowPartial = False,
    dry_run: o.DryRun = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Test a model's actions in fixed environments."""
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection("agent", category or (), case or (), spec or (), suite, limit)
    request = Request(
        selection, names or (), config or (), judge or (), repeats, concurrency, _tags(tag), allow_partial
    )
    return _take(request, dry_run, results, store, as_json)


def wm(
    names: Annotated[list[str] | None, Option("--generator", metavar="NAME", help=_GENERATOR)] = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: Annotated[Path | None, Option(metavar="DIR", help=_EXPORT)] = None,
    evidence: Annotated[Literal["judge"] | None, Option(help="Have the judge grade in place of the probes.")] = None,
    judge: o.Judges = None,
    suite: o.Suite = None,
    case: o.Cases = None,
    spec: o.Specs = None,
    limit: o.Limit = None,
    repeats: o.Repeats = None,
    concurrency: o.Concurrency = None,
    tag: o.Tags = None,
    allow_partial: o.AllowPartial = False,
    dry_run: o.DryRun = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Test an image or video generator on fixed actions.

    With no generator named, the four controls run side by side.
    """
    from ..exams.plan import Request
    from ..exams.selection import Selection, select

    selection = Selection("wm", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs is None:
        request = Request(
            selection, names or (), config or (), judge or (), repeats, concurrency, _tags(tag), allow_partial, evidence
        )
        return _take(request, dry_run, results, store, as_json)
    from ..exams.export import export_case
    from ..report.wording import counted

    folders = {
        each.id: str(export_inputs / each.id if dry_run else export_case(each, export_inputs))
        for each in select(selection)
    }
    if as_json:
        show_json(exported=[{"case": each, "folder": folder} for each, folder in folders.items()])
    else:
        print(f"{'Would write' if dry_run else 'Wrote'} {counted(len(folders), 'case')} to {export_inputs}.")
        print("_cameras/ has their poses and keys, in the formats of camera-controlled models.")
        print("Put 01.png, 02.png, ... or one video beside each start.png, then score them:")
        chosen = {"--scenario": scenario, "--case": case, "--spec": spec, "--suite": [suite], "--limit": [limit]}
        flags = [
            str(word) for flag, values in chosen.items() for value in values or () if value for word in (flag, value)
        ]
        print(f"  {shlex.join(['dualexam', 'wm', '--generator', f'folder:{export_inputs}', *flags])}")
    return 0


def _tags(given: list[str] | None) -> dict[str, str]:
    pairs = [tag.partition("=") for tag in given or ()]
    if not all(key and equals for key, equals, _ in pairs):
        raise typer.BadParameter("expected KEY=VALUE", param_hint="--tag")
    return {key: value for key, _, value in pairs}


def _take(request: "Request", dry_run: bool, results: Path, url: str | None, as_json: bool) -> int:
    from ..api import forecast_request, run_request
    from ..report.plans import render
    from .progress import watching

    if dry_run:
        with watching():
            forecasts = forecast_request(request, results, url)
        if as_json:
            show_json(runs=[], plans=[each.model_dump(mode="json") for each in forecasts])
        else:
            show(render(forecasts))
        return 0
    with watching() as watcher:
        report = run_request(request, results, url, watcher)
    show_report(report, as_json)
    return 0 if report.ok else 1
