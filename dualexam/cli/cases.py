"""The commands on cases: `dualexam cases list`, `show` and `check`, and `dualexam prepare`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from . import options as o
from .options import AnyTrackOptions, with_option_groups
from .output import console, show, show_json, watching

if TYPE_CHECKING:
    from ..core import Case


_SOLVE_HELP = "Play the oracle to count its steps, where they are not known: in your own specs, or in a split."

app = Typer(help="List, show and check cases.", rich_markup_mode=None)


@app.command("list")
@with_option_groups
def list_(
    chosen: AnyTrackOptions,
    solve: Annotated[bool, Option("--solve", help=_SOLVE_HELP)] = False,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """List cases, in the order in which a run takes them."""
    from ..report.terminal import new_table

    cases = chosen.cases()
    entries = [_entry(each) for each in cases]
    unsolved = [
        (case, entry)
        for case, entry in zip(cases, entries, strict=True)
        if entry["oracle_steps"] is None and case.spec.is_played and case.environment.has_oracle
    ]
    if solve:
        from ..runtime.driver import oracle_steps

        for case, entry in unsolved:
            entry["oracle_steps"] = None if case.environment.missing() else oracle_steps(case)
    if as_json:
        show_json(cases=entries)
        return 0
    words = ("id", "track", "domain", "category", "environment")
    numbers = ("level", "step_budget", "oracle_steps") if any(case.spec.is_played for case in cases) else ()
    table = new_table(*words, *(name.replace("_", " ") for name in numbers), left=len(words))
    for entry in entries:
        table.add_row(*(str(entry[column] or "-") for column in (*words, *numbers)))
    show(
        [table, *(["--solve plays the oracle to count the steps that are missing."] if unsolved and not solve else [])]
    )
    return 0


@app.command("show")
def show_(
    name: Annotated[str, Argument(metavar="CASE", help="The id of the case.")],
    frames: Annotated[Path | None, Option(metavar="DIR", help="Write the true frames and states there.")] = None,
    track: o.TrackOption = None,
    spec: o.Specs = None,
    benchmark: o.BenchmarkOption = None,
    split: o.Split = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Show a case: its checks, and what the model is told."""
    from ..loading.selection import Selection, select_one
    from ..report.cases import BOXES, export_case, render_sheet, sheet_of
    from ..report.wording import plain

    found = select_one(Selection(track, cases=[name], specs=spec or (), split=split, benchmark=benchmark))
    sheet = sheet_of(found)
    folder = frames and export_case(found, frames, truth=True)
    if as_json:
        show_json(case=_entry(found) | sheet.model_dump(mode="json") | {"frames": folder and str(folder)})
    else:
        notes = [f"Wrote its frames to {folder}"] if folder else []
        if found.spec.reads_photo:
            notes.append(f"Its boxes are drawn in {folder / BOXES}" if folder else "--frames DIR draws its boxes.")
        show([*render_sheet(found, sheet), *map(plain, notes)])
    return 0


@app.command()
@with_option_groups
def check(
    chosen: AnyTrackOptions,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Check that cases can be solved, cannot be gamed, and replay."""
    from ..audit.cases import check_cases
    from ..report.wording import counted, plain

    checked, out = [], console(stderr=as_json)
    for each in check_cases(chosen.cases()):
        checked.append(each)
        mark = plain("skip ", "yellow") if each.skipped else plain("ok   ", "green")
        if each.faults:
            mark = plain("FAULT", "red")
        scores = each.skipped or ", ".join(f"{name} {score:.0f}" for name, score in each.scores.items())
        if each.difficulty:
            scores = "difficulty " + ", ".join(f"{mean:.3g} at level {n}" for n, mean in each.difficulty.items())
        out.print(mark + plain(f" {each.spec} ({counted(each.cases, 'case')}): {scores}"), soft_wrap=True)
        for fault in each.faults:
            out.print(plain(f"      {fault}"), soft_wrap=True)
    if as_json:
        show_json(specs=[each.model_dump(mode="json") for each in checked])
    return 1 if any(each.faults for each in checked) else 0


@with_option_groups
def prepare(
    agent: o.Agents = None,
    generator: o.Generators = None,
    judge: o.Judges = None,
    config: o.Configs = None,
    *,
    chosen: AnyTrackOptions,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Cache weights and renders, for machines with no internet.

    It fetches the local models that are named and the networks of the cases' metrics, and draws the cases' scenes.
    """
    from ..loading.config import ROLES
    from ..runtime.prepare import prepare

    cases = chosen.cases()
    names = [(role, name) for role, own in zip(ROLES, (agent, generator, judge), strict=True) for name in own or ()]
    items = []
    with watching():
        for item in prepare(cases, config or (), names):
            items.append(item)
            level = logging.WARNING if item.problem else logging.INFO
            logging.getLogger(__name__).log(level, "%s: %s: %s", item.kind, item.name, item.problem or "cached")
    failed = [item.name for item in items if item.problem]
    if as_json:
        show_json(prepared=[item._asdict() for item in items])
    elif failed:
        print(f"Cached {len(items) - len(failed)} of {len(items)}. Not cached: {', '.join(failed)}.")
    else:
        print(f"Cached {len(items)} of {len(items)}." if items else "These cases and models need nothing cached.")
        print("Where there is no internet, use the same HF_HOME and DUALEXAM_CACHE, and set HF_HUB_OFFLINE=1.")
    return 1 if failed else 0


def _entry(case: "Case") -> dict[str, str | int | None]:
    from ..loading.specs import recorded_steps

    spec = case.spec
    return {
        "id": case.id,
        "spec": spec.id,
        "track": spec.track,
        "domain": case.domain,
        "category": spec.category,
        "environment": spec.environment,
        "level": spec.level,
        "step_budget": spec.budget.steps if spec.is_played else None,
        "oracle_steps": recorded_steps(case),
        "cluster": case.cluster,
        "hash": case.hash,
    }
