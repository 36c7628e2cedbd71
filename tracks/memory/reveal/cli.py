"""The command `dualexam memory reveal`."""

from typing import Annotated

from typer import Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups

from ..cli import Revising

OneTakeOption = Annotated[bool, Option("--one-take", help="Have the generator make the three shots as one 15 s clip.")]
SecondJudge = Annotated[str | None, Option(metavar="NAME", help="provider:model that rereads the last frames.")]


@with_option_groups
def reveal(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    *,
    revising: Revising,
    one_take: OneTakeOption = False,
    second_judge: SecondJudge = None,
    shared: RunOptions,
) -> int:
    """Does a generator remember what was hidden?

    With no generator named, controls with known faults run side by side.
    """
    selection = shared.selecting.on("reveal", scenario)
    if export_inputs:
        return export_inputs_of(selection, export_inputs, shared)
    given = {"one_take": one_take, "second_judge": second_judge, **revising.options()}
    options = {key: value for key, value in given.items() if value}
    return run_exam(shared.request(selection, names, agents=revising.revisers or (), options=options), shared)


COMMANDS = {"memory reveal": reveal}
