"""Runs' categories, and the tables and curves that the pilot and the memory suites give, as rows of text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import wording
from .results import Curves, RunResult, Table


class Rows(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str


def categories_of(runs: Sequence[RunResult]) -> Rows | None:
    """None where it would say nothing new: for one category, or beside a suite's own tables."""
    if len(runs[0].categories) < 2 or runs[0].tables:
        return None
    rows = []
    for same in zip(*(run.categories for run in runs), strict=True):
        scores = (wording.score(e.score) + (f" ({e.scored} scored)" if e.scored < e.planned else "") for e in same)
        rows.append([same[0].domain, same[0].category, str(same[0].planned), *scores])
    return Rows("Categories", ["domain", "category", "cases", *(run.config for run in runs)], rows, "")


def tables_of(runs: Sequence[RunResult], *, curves: bool = True) -> Iterator[Rows]:
    """Those of the same title and columns are one, with the runs side by side or one under another."""
    together: dict[tuple[str, tuple[str, ...]], list[tuple[RunResult, Table]]] = {}
    for run in runs:
        for table in (*run.tables, *map(_as_table, run.curves if curves else ())):
            together.setdefault((table.title, table.columns), []).append((run, table))
    for (title, columns), tables in together.items():
        named = len(runs) > 1
        if named and len(columns) == 2 and len({tuple(row[0] for row in table.rows) for _, table in tables}) == 1:
            lines = zip(*(table.rows for _, table in tables), strict=True)
            side_by_side = tuple((same[0][0], *(row[1] for row in same)) for same in lines)
            header = (columns[0], *(run.config for run, _ in tables))
            yield rows_of(tables[0][1].model_copy(update={"columns": header, "rows": side_by_side}))
            continue
        rows = [
            [*["" if place else run.config] * named, *map(wording.cell, row)]
            for run, table in tables
            for place, row in enumerate(table.rows)
        ]
        note = " ".join(dict.fromkeys(table.note for _, table in tables if table.note))
        yield Rows(title, [*["config"] * named, *columns], rows, note)


def _as_table(curves: Curves) -> Table:
    length = max(map(len, curves.lines.values()), default=0)
    rows = tuple(
        (name, *("-" if value is None else f"{value:.0f}" for value in line), *[""] * (length - len(line)))
        for name, line in curves.lines.items()
    )
    columns = (curves.along, *map(str, range(curves.first, curves.first + length)))
    return Table(title=curves.title, columns=columns, rows=rows, note=curves.note)


def rows_of(table: Table) -> Rows:
    return Rows(table.title, table.columns, [list(map(wording.cell, row)) for row in table.rows], table.note)
