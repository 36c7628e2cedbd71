"""Indexes a table of category scores that were measured elsewhere."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError
from ..core.errors import misspelt, unknown
from ..core.inventory import inventory
from ..core.words import Track, digest
from ..stats.indices import Category
from .results import Coverage, InventoryRef, RunResult
from .sheet import Row, number, read_sheet
from .summary import category_result, index_results

COLUMNS = ("config", "domain", "category", "cases", "score")
GROUP = "scores"
"""Keeps these rows from being ranked beside runs."""
_NOT_RUN = ("", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True)
class _Entry:
    line: int
    config: str
    domain: str
    category: str
    cases: int
    score: float | None


def read_scores(path: Path) -> list[RunResult]:
    """One result for each config. A category that is empty or absent for a config was not run."""
    path = path.expanduser()
    entries = [_entry(row, path) for row in read_sheet(path, COLUMNS)]
    if not entries:
        raise InputError("has a header and no rows", code="bad_table", file=path)
    tracks: tuple[Track, ...] = ("agent", "wm")
    track = max(tracks, key=lambda each: sum(entry.category in inventory(each).counts for entry in entries))
    declared = inventory(track)
    shape: dict[str, _Entry] = {}
    by_config: dict[str, dict[str, _Entry]] = {}
    for entry in entries:
        first = shape.setdefault(entry.category, entry)
        same = by_config.setdefault(entry.config.casefold(), {}).setdefault(entry.category, entry)
        problem: str | None
        if same is not entry:
            problem = f"{entry.config} has a score for {entry.category} on line {same.line} too"
        elif (first.domain, first.cases) != (entry.domain, entry.cases):
            problem = f"{entry.category} has {first.cases} cases in the domain {first.domain} on line {first.line}"
        else:
            slips = (
                misspelt("category", entry.category, declared.counts),
                misspelt("domain", entry.domain, declared.domains),
            )
            problem = slips[0] or slips[1]
        if problem:
            raise InputError(problem, code="bad_table", file=path, line=entry.line)
    for category, entry in shape.items():
        if category not in declared.counts and not all(category in rows for rows in by_config.values()):
            problem = f"{unknown('category', category, declared.counts)} One of your own needs a row for every config."
            raise InputError(problem, code="bad_table", file=path, line=entry.line)
    return [_result(track, shape, rows) for rows in by_config.values()]


def _entry(row: Row, path: Path) -> _Entry:
    def refuse(problem: str) -> InputError:
        return InputError(problem, code="bad_table", file=path, line=row.line)

    cells = row.cells
    if empty := [column for column in COLUMNS[:4] if not cells[column]]:
        raise refuse(f"this row has no {empty[0]}")
    cases = number(cells["cases"])
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", cells["cases"]):
        raise refuse(f"cases: {cells['cases']!r} could be a thousand times more or less. Write it with digits only.")
    if cases is None or cases < 1 or not cases.is_integer():
        raise refuse(f"cases: expected a whole number from 1, not {cells['cases']!r}")
    score = number(cells["score"].removesuffix("%").strip())
    if cells["score"].lower() not in _NOT_RUN and (score is None or not 0 <= score <= 100):
        raise refuse(f"score: expected a number from 0 to 100, or nothing if it was not run; not {cells['score']!r}")
    domain, category = (re.sub(r"[ _]+", "-", cells[column].lower()) for column in ("domain", "category"))
    return _Entry(row.line, cells["config"], domain, category, int(cases), score)


def _result(track: Track, shape: dict[str, _Entry], rows: dict[str, _Entry]) -> RunResult:
    name, declared = next(iter(rows.values())).config, inventory(track).counts
    categories = []
    for entry in shape.values():
        score = rows[entry.category].score if entry.category in rows else None
        bounds = (0.0, 100.0) if score is None else (score, score)
        categories.append(Category(entry.domain, entry.category, entry.cases, score, bounds))
    results = [category_result(each, each.cases, 0 if each.score is None else each.cases, {}) for each in categories]
    planned, scored = sum(each.planned for each in results), sum(each.scored for each in results)
    # A table that holds only some of an inventory's categories is partial, whatever it leaves out.
    absent = (
        sum(count for each, count in declared.items() if each not in shape) if shape.keys() <= declared.keys() else 0
    )
    table = digest(sorted((each.domain, each.name, each.cases) for each in categories))
    return RunResult(
        id=f"scores-{digest(table, name)[:10]}",
        track=track,
        config=name,
        models=(name,),
        control=False,
        status="finished",
        group=GROUP,
        inventory=InventoryRef(version=None, split=None, suite=GROUP, hash=table),
        coverage=Coverage(
            inventory=planned + absent,
            planned=planned,
            scored=scored,
            invalid=0,
            unsupported=0,
            full=scored == planned + absent,
        ),
        indices=index_results(track, categories),
        categories=tuple(results),
    )
