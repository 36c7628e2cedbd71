"""`dualexam cases list`, `show` and `check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from . import options as o
from .output import console, show, show_json
from .selecting import AcrossTracks
from .sharing import sharing

if TYPE_CHECKING:
    from ..core import Case

app = Typer(help="List, show and check cases.", rich_markup_mode=None)


@app.command("list")
@sharing
def list_(
    chosen: AcrossTracks,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """List cases, in the order in which a run takes them."""
    from ..report.terminal import new_table

    entries = [_entry(each) for each in chosen.cases()]
    if as_json:
        show_json(cases=entries)
        return 0
    columns = ("id", "track", "domain", "category", "environment")
    table = new_table(*columns, left=len(columns))
    for entry in entries:
        table.add_row(*(entry[column] or "-" for column in columns))
    show([table])
    return 0


@app.command("show")
def show_(
    name: Annotated[str, Argument(metavar="CASE")],
    frames: Annotated[Path | None, Option(metavar="DIR", help="Write the true frames and states there.")] = None,
    track: o.Track = None,
    spec: o.Specs = None,
    split: o.Split = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Show a case: its checks, and what the model is told."""
    from ..exams.export import export_case
    from ..exams.photo_specs import BOXES
    from ..exams.selection import Selection, select_one
    from ..report import case_sheet
    from ..report.wording import plain

    found = select_one(Selection(track, cases=[name], specs=spec or (), split=split))
    sheet = case_sheet.sheet_of(found)
    folder = frames and export_case(found, frames, truth=True)
    if as_json:
        show_json(case=_entry(found) | sheet.model_dump(mode="json") | {"frames": folder and str(folder)})
    else:
        notes = [f"Wrote its frames to {folder}"] if folder else []
        if found.spec.reads_photo:
            notes.append(f"Its boxes are drawn in {folder / BOXES}" if folder else "--frames DIR draws its boxes.")
        show([*case_sheet.render(found, sheet), *map(plain, notes)])
    return 0


@app.command()
@sharing
def check(
    chosen: AcrossTracks,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Check that cases can be solved, cannot be gamed, and replay."""
    from ..exams.check import check_cases
    from ..report.wording import counted, plain

    checked, out = [], console(stderr=as_json)
    for each in check_cases(chosen.cases()):
        checked.append(each)
        mark = plain("skip ", "yellow") if each.skipped else plain("ok   ", "green")
        if each.faults:
            mark = plain("FAULT", "red")
        scores = each.skipped or ", ".join(f"{name} {score:.0f}" for name, score in each.scores.items())
        out.print(mark + plain(f" {each.spec} ({counted(each.cases, 'case')}): {scores}"), soft_wrap=True)
        for fault in each.faults:
            out.print(plain(f"      {fault}"), soft_wrap=True)
    if as_json:
        show_json(specs=[each.model_dump(mode="json") for each in checked])
    return 1 if any(each.faults for each in checked) else 0


def _entry(case: "Case") -> dict[str, str | None]:
    spec = case.spec
    return {
        "id": case.id,
        "spec": spec.id,
        "track": spec.track,
        "domain": case.domain,
        "category": spec.category,
        "environment": spec.environment,
        "cluster": case.cluster,
        "hash": case.hash,
    }
