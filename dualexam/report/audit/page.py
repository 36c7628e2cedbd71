"""A bundle's readable report, and the figures in it, so that they can be checked against the evidence too."""

from collections.abc import Iterable, Sequence
from html.parser import HTMLParser

from .. import wording
from ..boards import boards
from ..documents import page_of
from ..results import Report
from . import layout


def as_page(index: layout.Index, report: Report, runs: Sequence[tuple[layout.RunFile, layout.Ledger]]) -> str:
    rows = [(result, each.origin, ledger) for result, (each, ledger) in zip(report.runs, runs, strict=True)]
    return page_of("audit.html", report, index=index, runs=rows)


def figures_due(report: Report, entries: dict[str, Sequence[layout.Entry]]) -> dict[str, str]:
    """What each `data-figure` of the page must read."""
    due = {f"{run}/case/{entry.id}": entry.score for run, cases in entries.items() for entry in cases}
    for run in report.runs:
        due |= {f"{run.id}/index/{name}": index.value for name, index in run.indices.items()}
        due |= {f"{run.id}/category/{each.category}": each.score for each in run.categories}
    texts = {name: wording.score(value) for name, value in due.items()}
    for board in boards(report):
        for run in board.runs:
            beside = {f"{name} interval": wording.interval(index) for name, index in run.indices.items()}
            beside |= {f"{name} rank": board.rank(run, name) for name in board.indices}
            beside |= {"coverage": wording.coverage(run), "cost": wording.cost(run.usage)}
            beside |= {name: wording.share(run.metrics.get(name)) for name in ("success", *board.factors)}
            texts |= {f"{run.id}/run/{name}": text for name, text in beside.items()}
    return texts


def figures_required(report: Report, due: Iterable[str], bundle_format: int) -> set[str]:
    """Return the figures that every page shows. Categories and further indices are shown only if there are several."""
    names = {name for name in due if "/case/" in name}
    for run in report.runs:
        first = next(iter(run.indices))
        beside = f"{first} interval", f"{first} rank", "coverage", "success", "cost"
        names |= {f"{run.id}/index/{first}", *(f"{run.id}/run/{name}" for name in beside)}
    if bundle_format > 1:
        names |= {f"{run.id}/run/{name}" for board in boards(report) for run in board.runs for name in board.factors}
    return names


class Figures(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.shown: list[tuple[str, str]] = []
        self._open: str | None = None
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if name := dict(attrs).get("data-figure"):
            self._open = tag
            self.shown.append((name, ""))

    def handle_data(self, data: str) -> None:
        if self._open:
            name, text = self.shown.pop()
            self.shown.append((name, text + data.strip()))

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open:
            self._open = None
