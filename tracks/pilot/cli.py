"""The command `dualexam pilot`."""

from typing import Annotated

from typer import Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, run_exam
from dualexam.cli.options import with_option_groups

_MATCHED_HELP = "Also play the runs that tell whose fault a failure was."


@with_option_groups
def pilot(
    agents: o.Agents = None,
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    matched: Annotated[bool, Option("--matched", help=_MATCHED_HELP)] = False,
    *,
    shared: RunOptions,
) -> int:
    """Test an agent inside a generator's world.

    Each agent plays in each generator. By default the agent is the oracle, and the generators are the controls.
    """
    selection = shared.selecting.on("pilot", scenario)
    request = shared.request(selection, names, agents=agents or (), options={"matched": True} if matched else {})
    return run_exam(request, shared)


COMMANDS = {"pilot": pilot}
