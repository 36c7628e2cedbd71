"""`dualexam pilot`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from . import options as o
from .taking import tags, take

_MATCHED = "Also play the runs that tell whose fault a failure was."


def pilot(
    agents: o.Agents = None,
    names: o.Generators = None,
    config: o.Configs = None,
    scenario: o.Scenarios = None,
    matched: Annotated[bool, Option("--matched", help=_MATCHED)] = False,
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
    """Test an agent inside a generator's world.

    Each agent plays in each generator. By default the agent is the oracle, and the generators are the controls.
    """
    from ..exams.plan import Request
    from ..exams.selection import Selection

    selection = Selection.of("pilot", scenario or (), case or (), spec or (), suite, limit)
    request = Request(selection, names or (), config or (), judge or (), repeats, concurrency, tags(tag), allow_partial)
    paired = replace(request, agents=agents or (), options={"matched": True} if matched else {})
    return take(paired, dry_run, results, store, as_json)
