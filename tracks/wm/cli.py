"""The commands of the world-model exam: `dualexam wm` and `dualexam audit graders`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups
from dualexam.cli.output import show, show_json

_FRAMES_HELP = (
    "Right frames, and as many wrong ones, for each scenario. By default 100, or 20 for a judge or for clips."
)


@with_option_groups
def wm(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    evidence: Annotated[Literal["judge"] | None, Option(help="Have the judge grade in place of the probes.")] = None,
    *,
    shared: RunOptions,
) -> int:
    """Test an image or video generator on fixed actions.

    With no generator named, the four controls run side by side.
    """
    selection = shared.selecting.on("wm", scenario)
    if export_inputs is None:
        return run_exam(shared.request(selection, names, evidence=evidence), shared)
    return export_inputs_of(selection, export_inputs, shared)


def graders(
    scenario: o.Scenarios = None,
    case: o.Cases = None,
    spec: o.Specs = None,
    judge: o.Judges = None,
    config: Annotated[str | None, Option(metavar="FILE", help="A config with the judge, and its budget.")] = None,
    frames: Annotated[int | None, Option(metavar="N", min=1, help=_FRAMES_HELP)] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives other cases and other frames.")] = 0,
    which: Annotated[
        Literal["first", "second", "third"], Option("--set", help="The set of augmentations and faults.")
    ] = "first",
    clips: Annotated[bool, Option("--clips", help="Show the probes whole clips, and not stills.")] = False,
    keep: Annotated[Path | None, Option(metavar="DIR", help="Write the misgraded frames there.")] = None,
    concurrency: o.Concurrency = None,
    budget_usd: o.BudgetUsd = None,
    budget_tokens: o.BudgetTokens = None,
    base_url: o.BaseUrl = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Measure the probes, or a judge, against the simulator's truth."""
    from dualexam.cli.progress import watching
    from dualexam.loading.config import Spending
    from dualexam.loading.selection import Selection

    from .grader_audit.measure import Sampling
    from .grader_audit.report import audit_graders, render

    selection = Selection("wm", scenario or (), case or (), spec or ())
    sampling = Sampling(frames or (20 if judge or config or clips else 100), seed, which, clips)
    spending = Spending(budget_usd, budget_tokens, base_url)
    with watching():
        found = audit_graders(
            selection, judge or (), config, sampling, concurrency, keep and keep.expanduser(), spending
        )
    if as_json:
        show_json(**found.model_dump(mode="json"))
    else:
        show(render(found))
    return 1 if found.stopped or found.unanswered else 0


COMMANDS = {"wm": wm, "audit graders": graders}
