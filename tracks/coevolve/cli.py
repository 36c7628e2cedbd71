"""The command `dualexam coevolve`."""

from typing import Annotated

from typer import Option

from dualexam.cli import options as o
from dualexam.cli.output import show, watching


def coevolve(
    config: Annotated[str, Option(metavar="FILE", help="A config with an `agent`, a `generator` and `coevolve`.")],
    rounds: Annotated[int | None, Option(metavar="N", min=1, help="In place of the config's rounds.")] = None,
    seed: Annotated[list[int] | None, Option(metavar="N", min=0, help="In place of its seeds. Repeat it.")] = None,
    results: o.Results = o.RESULTS,
    as_json: o.AsJson = False,
) -> int:
    """Test whether an agent and a world model improve each other.

    Five arms learn in rounds, and are tested after each. The same command goes on after an interruption.
    """
    from dualexam.report.boards import rows_of
    from dualexam.report.terminal import titled_table

    from .analysis import analyse, tables_of
    from .documents import caption, write_documents
    from .experiment import run_experiment
    from .plan import make_plan

    with watching():
        plan = make_plan(config, {key: value for key, value in (("rounds", rounds), ("seeds", seed)) if value})
        folder = results.expanduser() / "coevolve" / plan.name
        points = run_experiment(plan, folder)
        findings = analyse(plan.name, points, {track: len(cases) for track, cases in plan.cases.items()})
        write_documents(findings, folder)
    if as_json:
        print(findings.model_dump_json(indent=2, ensure_ascii=True))
    else:
        tables = (part for table in tables_of(findings) for part in titled_table(rows_of(table)))
        show([*tables, caption(findings), f"The report, the weights and the tests' runs are in {folder}."])
    return 0


COMMANDS = {"coevolve": coevolve}
