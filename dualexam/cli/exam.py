"""`dualexam agent` and `dualexam wm`."""

from typing import Annotated, Literal

from typer import Option

from . import options as o
from .taking import export, tags, take


def agent(
    names: o.Agents = None,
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
    request = Request(selection, names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial)
    return take(request, dry_run, results, store, as_json)


def wm(
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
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
    from ..exams.selection import Selection

    selection = Selection("wm", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs is None:
        request = Request(
            selection, names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial, evidence
        )
        return take(request, dry_run, results, store, as_json)
    return export(selection, export_inputs, dry_run, as_json)
