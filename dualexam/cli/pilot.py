"""`dualexam pilot`."""

from typing import Annotated

from typer import Option

from . import options as o
from .sharing import sharing
from .taking import Shared, take

_MATCHED = "Also play the runs that tell whose fault a failure was."


@sharing
def pilot(
    agents: o.Agents = None,
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    matched: Annotated[bool, Option("--matched", help=_MATCHED)] = False,
    *,
    shared: Shared,
) -> int:
    """Test an agent inside a generator's world.

    Each agent plays in each generator. By default the agent is the oracle, and the generators are the controls.
    """
    selection = shared.selecting.on("pilot", scenario)
    request = shared.request(selection, names, agents=agents or (), options={"matched": True} if matched else {})
    return take(request, shared)
