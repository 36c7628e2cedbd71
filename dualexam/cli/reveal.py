"""`dualexam memory reveal` and `persist`."""

from typing import Annotated, Any

import typer
from typer import Option

from . import options as o
from .taking import export, tags, take

_ARMS = "With --revise: rewrite, answer-only, new-seeds, open-only or target-withheld. By default, all five."
_SELECTORS = "With --revise: oracle or target-blind. By default, both."
_REVISER = "With --revise: provider:model that rewrites prompts. By default, rules do."
Revise = Annotated[int | None, Option(metavar="K", min=1, max=100, help="Draw the last shot K more times in each arm.")]
Arms = Annotated[list[str] | None, Option("--arm", metavar="NAME", help=_ARMS)]
Selectors = Annotated[list[str] | None, Option("--selector", metavar="NAME", help=_SELECTORS)]
Revisers = Annotated[list[str] | None, Option("--reviser", "--agent", metavar="NAME", help=_REVISER)]
OneTake = Annotated[bool, Option("--one-take", help="Have the generator make the three shots as one 15 s clip.")]
SecondJudge = Annotated[str | None, Option(metavar="NAME", help="provider:model that rereads the last frames.")]


def reveal(
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    revise: Revise = None,
    arm: Arms = None,
    selector: Selectors = None,
    reviser: Revisers = None,
    one_take: OneTake = False,
    second_judge: SecondJudge = None,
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
    """Does a generator remember what was hidden?

    With no generator named, controls with known faults run side by side.
    """
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection.of("reveal", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs:
        return export(selection, export_inputs, dry_run, as_json)
    options = {"one_take": one_take, "second_judge": second_judge} | _revising(revise, arm, selector, reviser)
    given = names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial
    request = Request(selection, *given, agents=reviser or (), options={key: on for key, on in options.items() if on})
    return take(request, dry_run, results, store, as_json)


def persist(
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    revise: Revise = None,
    arm: Arms = None,
    selector: Selectors = None,
    reviser: Revisers = None,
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
    """Does a generator's world go on while the camera looks away?

    With no generator named, controls with known faults run side by side.
    """
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection.of("persist", scenario or (), case or (), spec or (), suite, limit)
    if export_inputs:
        return export(selection, export_inputs, dry_run, as_json)
    options = _revising(revise, arm, selector, reviser)
    given = names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial
    request = Request(selection, *given, agents=reviser or (), options=options)
    return take(request, dry_run, results, store, as_json)


def _revising(
    candidates: int | None, arms: list[str] | None, selectors: list[str] | None, revisers: list[str] | None
) -> dict[str, Any]:
    from ..core.errors import InputError, unknown
    from ..core.revision import ARMS, SELECTORS

    for kind, given, valid in (("arm", arms, ARMS), ("selector", selectors, SELECTORS)):
        for name in set(given or ()) - set(valid):
            raise typer.BadParameter(unknown(kind, name, valid), param_hint=f"--{kind}")
    if candidates is None and (arms or selectors or revisers):
        raise InputError("--arm, --selector and --reviser go with --revise K. Give that too, such as --revise 5.")
    chosen = {"candidates": candidates, "arms": arms, "selectors": selectors}
    return {"revise": {key: value for key, value in chosen.items() if value}} if candidates else {}
