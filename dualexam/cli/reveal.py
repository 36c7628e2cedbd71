"""`dualexam memory reveal` and `persist`."""

from . import options as o
from .taking import export, tags, take


def reveal(
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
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
    """Does a generator remember what was hidden?"""
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection.of("reveal", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs:
        return export(selection, export_inputs, dry_run, as_json)
    request = Request(selection, names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial)
    return take(request, dry_run, results, store, as_json)


def persist(
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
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
    """Does a generator's world go on while the camera looks away?"""
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection.of("persist", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs:
        return export(selection, export_inputs, dry_run, as_json)
    request = Request(selection, names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial)
    return take(request, dry_run, results, store, as_json)
