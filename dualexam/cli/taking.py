"""What the commands that take an exam share: running it, a dry run, and exporting its inputs."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from .output import show, show_json, show_report

if TYPE_CHECKING:
    from ..exams.plan import Request
    from ..exams.selection import Selection


def tags(given: list[str] | None) -> dict[str, str]:
    pairs = [tag.partition("=") for tag in given or ()]
    if not all(key and equals for key, equals, _ in pairs):
        raise typer.BadParameter("expected KEY=VALUE", param_hint="--tag")
    return {key: value for key, _, value in pairs}


def take(request: "Request", dry_run: bool, results: Path, url: str | None, as_json: bool) -> int:
    from ..api import forecast_request, run_request
    from ..report.plans import render
    from .progress import watching

    if dry_run:
        with watching():
            forecasts = forecast_request(request, results, url)
        if as_json:
            show_json(runs=[], plans=[each.model_dump(mode="json") for each in forecasts])
        else:
            show(render(forecasts))
        return 0
    with watching() as watcher:
        report = run_request(request, results, url, watcher)
    show_report(report, as_json)
    return 0 if report.ok else 1


def export(selection: "Selection", folder: Path, dry_run: bool, as_json: bool) -> int:
    from ..exams.export import export_case
    from ..exams.selection import command_of, select
    from ..report.wording import counted

    cases = select(selection)
    folders = {each.id: str(folder / each.id if dry_run else export_case(each, folder)) for each in cases}
    if as_json:
        show_json(exported=[{"case": each, "folder": written} for each, written in folders.items()])
        return 0
    print(f"{'Would write' if dry_run else 'Wrote'} {counted(len(folders), 'case')} to {folder}.")
    print("_cameras/ has their poses and keys, in the formats of camera-controlled models.")
    what = "01.png, 02.png, ... or one video" if selection.track == "wm" else "01.mp4, 02.mp4, ... or one video"
    print(f"Put {what} beside each start.png, then score them:")
    chosen = {"--scenario": selection.categories, "--case": selection.cases, "--spec": selection.specs}
    flags = [(flag, value) for flag, values in chosen.items() for value in values]
    flags += [
        (flag, str(value)) for flag, value in (("--suite", selection.suite), ("--limit", selection.limit)) if value
    ]
    words = ["--generator", f"folder:{folder}", *(str(word) for pair in flags for word in pair)]
    print(f"  dualexam {command_of(cases[0].spec.exam)} {shlex.join(words)}")
    return 0
