"""`dualexam agent` and `dualexam wm`."""

from typing import Annotated, Literal

from typer import Option

from . import options as o
from .sharing import sharing
from .taking import Shared, export, take


@sharing
def agent(names: o.Agents = None, category: o.Categories = None, *, shared: Shared) -> int:
    """Test a model's actions in fixed environments."""
    return take(shared.request(shared.selecting.on("agent", category), names), shared)


@sharing
def wm(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    evidence: Annotated[Literal["judge"] | None, Option(help="Have the judge grade in place of the probes.")] = None,
    *,
    shared: Shared,
) -> int:
    """Test an image or video generator on fixed actions.

    With no generator named, the four controls run side by side.
    """
    selection = shared.selecting.on("wm", scenario)
    if export_inputs is None:
        return take(shared.request(selection, names, evidence=evidence), shared)
    return export(selection, export_inputs, shared)
