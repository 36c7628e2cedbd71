"""The commands on evidence: `dualexam audit export`, `verify`, `sample` and `agreement`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from . import options as o
from .output import show, show_json, watching

app = Typer(help="Export and verify evidence, and measure the graders.", rich_markup_mode=None)
_SPECS_HELP = "For --replay: your copy of a spec whose environment is a Python file. That file is run."
_LABELS_HELP = "Each labeller's file. The default is DIR/blind/labels*.csv."


@app.command()
def export(
    runs: Annotated[list[str], Argument(metavar="RUN...", help="The runs to export.")],
    out: Annotated[Path, Option(metavar="PATH", help="A new folder, or a file that ends in .zip.")],
    licence: Annotated[str | None, Option("--license", metavar="URL", help="The bundle's licence.")] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Write runs and all their evidence as a bundle for reviewers."""
    from .. import api
    from ..audit.findings import left_out_lines
    from ..report.wording import counted, plain

    with watching():
        done = api.export_audit(*runs, out=out, licence=licence, results=results, store=store)
    if as_json:
        show_json(**done.model_dump(mode="json"))
        return 0
    unfinished = f"Unfinished: {counted(done.unfinished, 'case')}. `verify` will report them; `resume` finishes a run."
    lines = [
        f"Wrote {counted(len(done.runs), 'run')} to {out}.",
        "The bundle holds the cases themselves: their specs, seeds, true states and answers.",
        *left_out_lines(done.left_out),
        *([unfinished] if done.unfinished else []),
    ]
    show(map(plain, lines))
    print(f"Publish this digest with your numbers: {done.digest}")
    print(f"A reviewer runs: dualexam audit verify {shlex.quote(out.name or '.')} --digest {done.digest}")
    return 0


@app.command()
def verify(
    path: Annotated[Path, Argument(metavar="PATH", help="A bundle: a folder or a zip.")],
    digest: Annotated[str | None, Option(metavar="HEX", help="The digest that was published.")] = None,
    replay: Annotated[bool, Option("--replay", help="Also take the actions again in the environments.")] = False,
    spec: Annotated[list[Path] | None, Option(metavar="PATH", help=_SPECS_HELP)] = None,
    every_case: Annotated[bool, Option("--all", help="List every case, and every fault.")] = False,
    most_gigabytes: o.MostGigabytes = o.MOST_GIGABYTES,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Check a bundle's hashes, grades and indices, from the bundle alone."""
    from .. import api
    from ..audit.findings import render

    with watching():
        found = api.verify_audit(path, digest=digest, replay=replay, spec=spec or (), most_gigabytes=most_gigabytes)
    if as_json:
        show_json(**found.model_dump(mode="json"))
    else:
        show(render(found, every_case=every_case))
    return 0 if found.ok else 1


@app.command()
def sample(
    runs: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="The runs to draw from. By default, all but the controls.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the sample.")] = Path("sample"),
    size: Annotated[int, Option("--size", metavar="N", min=1, help="The number of checks to draw.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws another sample.")] = 0,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Draw checks for people to label blind."""
    from ..audit.sample import BLIND, SHEET, can_be_sampled, draw_sample
    from ..report.wording import counted, tally
    from ..store import Store

    with Store(results, store, create=False) as opened:
        stored = list({each.id: each for each in map(opened.run, runs)}.values()) if runs else opened.runs()
        models = [each for each in stored if runs or (can_be_sampled(each) and not each.info.control)]
        key = draw_sample(opened, models or stored, size, seed, out)
    strata = Counter(f"{each.scenario} ({each.modality})" for each in key.items)
    if as_json:
        show_json(folder=str(out), seed=seed, checks=len(key.items), strata=strata)
        return 0
    blind = shlex.quote(str(out / BLIND))
    short = ", which is all there are" if len(key.items) < size else ""
    print(f"Drew {counted(len(key.items), 'check')}{short}: {tally(strata)}.")
    print(f"Give labellers {blind} alone. They run `dualexam view {blind}`,")
    print(f"or fill in {SHEET} and save it there as labels-NAME.csv.")
    print(f"Then: dualexam audit agreement {shlex.quote(str(out))}")
    return 0


@app.command()
def agreement(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="The folder of the sample.")] = Path("sample"),
    labels: Annotated[list[Path] | None, Argument(metavar="[CSV]...", help=_LABELS_HELP)] = None,
    adjudicated: Annotated[Path | None, Option(metavar="CSV", help="Labels that settle disagreements.")] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Give kappa and alpha, among labellers and against the grader."""
    from ..audit.agreement import agreement_of, render

    found = agreement_of(folder, labels or (), adjudicated)
    if as_json:
        show_json(**found.model_dump(mode="json"))
    else:
        show(render(found))
    return 0
