"""`dualexam memory reveal` and `persist`."""

from typing import Annotated, Any

import typer
from typer import Option

from . import options as o
from .taking import Shared, export, sharing, take

_ARMS = "With --revise: rewrite, answer-only, new-seeds, open-only or target-withheld. By default, all five."
_SELECTORS = "With --revise: oracle or target-blind. By default, both."
_REVISER = "With --revise: provider:model that rewrites prompts. By default, rules do."
Revise = Annotated[int | None, Option(metavar="K", min=1, max=100, help="Draw the last shot K more times in each arm.")]
Arms = Annotated[list[str] | None, Option("--arm", metavar="NAME", help=_ARMS)]
Selectors = Annotated[list[str] | None, Option("--selector", metavar="NAME", help=_SELECTORS)]
Revisers = Annotated[list[str] | None, Option("--reviser", "--agent", metavar="NAME", help=_REVISER)]
OneTake = Annotated[bool, Option("--one-take", help="Have the generator make the three shots as one 15 s clip.")]
SecondJudge = Annotated[str | None, Option(metavar="NAME", help="provider:model that rereads the last frames.")]


@sharing
def reveal(
    shared: Shared,
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    revise: Revise = None,
    arm: Arms = None,
    selector: Selectors = None,
    reviser: Revisers = None,
    one_take: OneTake = False,
    second_judge: SecondJudge = None,
) -> int:
    """Does a generator remember what was hidden?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selection("reveal", scenario)
    if export_inputs:
        return export(selection, export_inputs, shared)
    options = {"one_take": one_take, "second_judge": second_judge} | _revising(revise, arm, selector, reviser)
    request = shared.request(
        selection, names, agents=reviser or (), options={key: on for key, on in options.items() if on}
    )
    return take(request, shared)


@sharing
def persist(
    shared: Shared,
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    revise: Revise = None,
    arm: Arms = None,
    selector: Selectors = None,
    reviser: Revisers = None,
) -> int:
    """Does a generator's world go on while the camera looks away?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selection("persist", scenario)
    if export_inputs:
        return export(selection, export_inputs, shared)
    options = _revising(revise, arm, selector, reviser)
    request = shared.request(selection, names, agents=reviser or (), options=options)
    return take(request, shared)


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
