"""`dualexam memory reveal` and `persist`."""

from dataclasses import dataclass
from typing import Annotated

from typer import BadParameter, Option

from . import options as o
from .sharing import sharing
from .taking import Shared, export, take

_REVISE = "Draw the last shot K more times in each arm."
_ARMS = "With --revise: rewrite, answer-only, new-seeds, open-only or target-withheld. By default, all five."
_SELECTORS = "With --revise: oracle or target-blind. By default, both."
_REVISER = "With --revise: provider:model that rewrites prompts. By default, rules do."
OneTake = Annotated[bool, Option("--one-take", help="Have the generator make the three shots as one 15 s clip.")]
SecondJudge = Annotated[str | None, Option(metavar="NAME", help="provider:model that rereads the last frames.")]


@dataclass(frozen=True)
class Revising:
    candidates: Annotated[int | None, Option("--revise", metavar="K", min=1, max=100, help=_REVISE)] = None
    arms: Annotated[list[str] | None, Option("--arm", metavar="NAME", help=_ARMS)] = None
    selectors: Annotated[list[str] | None, Option("--selector", metavar="NAME", help=_SELECTORS)] = None
    revisers: Annotated[list[str] | None, Option("--reviser", "--agent", metavar="NAME", help=_REVISER)] = None

    def options(self) -> dict[str, object]:
        """As a config has them."""
        from ..core.errors import InputError, unknown
        from ..core.revision import ARMS, SELECTORS

        for kind, given, valid in (("arm", self.arms, ARMS), ("selector", self.selectors, SELECTORS)):
            if wrong := [name for name in given or () if name not in valid]:
                raise BadParameter(unknown(kind, wrong[0], valid), param_hint=f"--{kind}")
        if self.candidates is None and (self.arms or self.selectors or self.revisers):
            raise InputError("--arm, --selector and --reviser go with --revise K. Give that too, such as --revise 5.")
        chosen = {"candidates": self.candidates, "arms": self.arms, "selectors": self.selectors}
        return {"revise": {key: value for key, value in chosen.items() if value}} if self.candidates else {}


@sharing
def reveal(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    *,
    revising: Revising,
    one_take: OneTake = False,
    second_judge: SecondJudge = None,
    shared: Shared,
) -> int:
    """Does a generator remember what was hidden?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selecting.in_memory("reveal", scenario)
    if export_inputs:
        return export(selection, export_inputs, shared)
    given = {"one_take": one_take, "second_judge": second_judge, **revising.options()}
    options = {key: value for key, value in given.items() if value}
    return take(shared.request(selection, names, agents=revising.revisers or (), options=options), shared)


@sharing
def persist(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    *,
    revising: Revising,
    shared: Shared,
) -> int:
    """Does a generator's world go on while the camera looks away?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selecting.in_memory("persist", scenario)
    if export_inputs:
        return export(selection, export_inputs, shared)
    return take(shared.request(selection, names, agents=revising.revisers or (), options=revising.options()), shared)
