"""The command `dualexam memory persist`."""

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups

from ..cli import Revising


@with_option_groups
def persist(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    *,
    revising: Revising,
    shared: RunOptions,
) -> int:
    """Does a generator's world go on while the camera looks away?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selecting.on("persist", scenario)
    if export_inputs:
        return export_inputs_of(selection, export_inputs, shared)
    return run_exam(
        shared.request(selection, names, agents=revising.revisers or (), options=revising.options()), shared
    )


COMMANDS = {"memory persist": persist}
