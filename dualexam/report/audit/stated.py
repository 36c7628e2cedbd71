"""Checks what a bundle's reports state against what its gradings come to."""

import json
import math
import re
from collections.abc import Iterator

from pydantic import JsonValue

from ..results import Report
from . import layout
from .bundle import Bundle
from .findings import Fault
from .page import Figures, figures_due, figures_required

_MOST_PER_RUN = 5
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
"""Only the numbers in a figure are compared, since another version may word it otherwise."""


def misstatements(bundle: Bundle, due: Report) -> Iterator[Fault]:
    stated = {run.id: run for run in bundle.load(Report, layout.REPORT).runs}
    for odd in stated.keys() ^ {run.id for run in due.runs}:
        yield Fault(run=odd, message=f"only one of {layout.REPORT} and {layout.INDEX} has this run")
    for run in (run for run in due.runs if run.id in stated):
        then, now = ({episode.id: episode for episode in each.episodes} for each in (stated[run.id], run))
        for episode in (then | now).values():
            claim, truth = (each.get(episode.id) for each in (then, now))
            if claim is None or truth is None:
                where = layout.REPORT if claim is None else layout.ledger_path(run.id)
                yield Fault(run=run.id, case=episode.case, message=f"its episode is missing from {where}")
            else:
                found = _differences(claim.model_dump(mode="json"), truth.model_dump(mode="json"))
                yield from (Fault(run=run.id, case=episode.case, message=each) for each in list(found)[:1])
        # Keys that later versions add are not in an older report.
        claims = stated[run.id].model_dump(mode="json", exclude={"episodes"}, exclude_unset=True)
        found = _differences(claims, run.model_dump(mode="json"))
        yield from (Fault(run=run.id, message=each) for each in list(found)[:_MOST_PER_RUN])
    yield from _on_the_page(bundle, due)


def _on_the_page(bundle: Bundle, report: Report) -> Iterator[Fault]:
    due = figures_due(report, {run.id: bundle.entries(run.id) for run in report.runs})
    shown = Figures(bundle.files.read(layout.PAGE).decode(errors="replace")).shown
    absent = sorted(figures_required(report, due, bundle.index.format) - dict(shown).keys())
    for name, text in [*shown, *((name, "nothing") for name in absent)]:
        if name not in due or name in absent or _NUMBER.findall(text) != _NUMBER.findall(due[name]):
            run, kind, which = [*name.split("/", 2), "", ""][:3]
            message = f"{layout.PAGE} shows {text} for {which}, and its gradings give {due.get(name, 'nothing')}"
            yield Fault(run=run, case=which if kind == "case" else None, message=message)


def _differences(stated: JsonValue, due: JsonValue, path: str = "") -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(due, dict):
        for key, value in stated.items():
            yield from _differences(value, due.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(stated, list) and isinstance(due, list) and len(stated) == len(due):
        for index, pair in enumerate(zip(stated, due, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif stated != due and not (isinstance(stated, float) and isinstance(due, float) and _close(stated, due)):
        yield f"{layout.REPORT} gives {path} as {json.dumps(stated)[:60]}, and it is {json.dumps(due)[:60]}"


def _close(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)
