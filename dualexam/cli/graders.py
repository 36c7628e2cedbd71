"""`dualexam audit graders`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from . import options as o
from .output import show, show_json

_FRAMES = "Right frames, and as many wrong ones, for each scenario. By default 100, or 20 for a judge or for clips."


def graders(
    scenario: o.Scenarios = None,
    case: o.Cases = None,
    spec: o.Specs = None,
    judge: o.Judges = None,
    config: Annotated[str | None, Option(metavar="FILE", help="A config with the judge, and its budget.")] = None,
    frames: Annotated[int | None, Option(metavar="N", min=1, help=_FRAMES)] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives other cases and other frames.")] = 0,
    which: Annotated[Literal["first", "second", "third"], Option("--set", help="Of roughenings and faults.")] = "first",
    clips: Annotated[bool, Option("--clips", help="Show the probes whole clips, and not stills.")] = False,
    keep: Annotated[Path | None, Option(metavar="DIR", help="Write the misgraded frames there.")] = None,
    concurrency: o.Concurrency = None,
    budget_usd: o.BudgetUsd = None,
    budget_tokens: o.BudgetTokens = None,
    base_url: o.BaseUrl = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Measure the probes, or a judge, against the simulator's truth."""
    from ..exams.audit.graders import Sampling
    from ..exams.config import Spending
    from ..exams.selection import Selection
    from ..report.audit.errors import audit_graders, render
    from .progress import watching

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
