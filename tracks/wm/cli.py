"""The commands of the world-model exam: `dualexam wm`, `audit graders` and `data export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups
from dualexam.cli.output import show, show_json, watching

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


def data_export(
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or that of an export to go on with.")],
    episodes: Annotated[
        int | None, Option(metavar="N", min=1, max=10**6, help="By default 100, or a whole run.")
    ] = None,
    scenario: o.Scenarios = None,
    case: o.Cases = None,
    spec: o.Specs = None,
    play: Annotated[Literal["script", "oracle", "noisy"] | None, Option(help="By default, script.")] = None,
    run: Annotated[str | None, Option("--run", metavar="RUN", help="Take the actions of this stored run.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives other episodes.")] = 0,
    fps: Annotated[float, Option(min=0.5, max=60, help="The clips' frames in a second.")] = 8.0,
    depth: Annotated[bool, Option("--depth", help="Add the depth after each step of a 3D scene.")] = False,
    masks: Annotated[bool, Option("--masks", help="Add the objects' masks after each step of a 3D scene.")] = False,
    workers: o.Workers = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Write episodes with their clips, actions and true states, at seeds that no exam has."""
    from dualexam.loading.selection import Selection
    from dualexam.store import Store

    from .data.episodes import Contents
    from .data.export import export, fresh_episodes, stored_episodes

    if run and (scenario or case or spec or play):
        raise BadParameter("a stored run has its own cases and actions", param_hint="--run")
    if run:
        with Store(results, store, create=False) as opened:
            planned = stored_episodes(opened, run, episodes)
    else:
        # Only the pilot's cases have goals for an oracle to reach.
        selection = Selection("wm" if play in (None, "script") else "pilot", scenario or (), case or (), spec or ())
        planned = fresh_episodes(selection, play or "script", episodes or 100, seed)
    with watching():
        manifest = export(planned, out.expanduser(), Contents(fps, depth, masks), workers or 1)
    if as_json:
        show_json(dataset=manifest.model_dump(mode="json"))
    else:
        print(f"{out} has {manifest.episodes:,} episodes. Its README.md says how to load them.")
    return 0


COMMANDS = {"wm": wm, "audit graders": graders, "data export": data_export}
