"""Writes leaderboards as CSV, Markdown and HTML. Names from a user or a model are escaped, so they stay text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from ..core.exam import exam_named
from ..core.plugins import ExamEntry, exam_entries
from ..core.results import RunResult
from . import wording
from .boards import (
    FACTORS,
    INDICES,
    Board,
    TextTable,
    boards,
    category_table,
    citations,
    factors_of,
    footnotes,
    rescore_notes,
    rows_of,
    tables_of,
)
from .summary import Report
from .trends import Trend

if TYPE_CHECKING:
    from .outlines import Gallery


def as_csv(report: Report, trends: Sequence[Trend] = ()) -> str:
    """Return a report as CSV, with one row for each run. Tags are columns, so `trends` adds nothing."""
    rows = [_csv_row(run, board) for board in boards(report.runs) for run in board.runs]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return csv_text([columns, *([row.get(column) for column in columns] for row in rows)])


def csv_text(lines: Iterable[Sequence[object]]) -> str:
    """Return rows as CSV, with text escaped so that a spreadsheet does not run it as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for cells in lines:
        writer.writerow([_escape_formula(cell) if isinstance(cell, str) else cell for cell in cells])
    return buffer.getvalue()


def as_markdown(report: Report, trends: Sequence[Trend] = ()) -> str:
    """Return a report and its trends as Markdown."""
    blocks = []
    for board in boards(report.runs):
        blocks.append(f"## {board.title}: {_escaped(board.about)}")
        header = ["config", *(cell for name in board.indices for cell in (INDICES[name], "rank"))]
        header += [*board.factors.values(), "scored"]
        header += [] if board.is_score_table else ["success", "endings", "cost"]
        for title, runs in (("", board.ranked), ("Not ranked", board.unranked), ("Controls", board.controls)):
            if runs:
                if title:
                    blocks.append(f"### {title}")
                blocks.append(_table(header, (list(_cells(run, board)) for run in runs)))
        blocks += [_escaped(f"{run.config}: {remark}.") for run in board.runs for remark in wording.remarks(run)]
        if not board.is_score_table and (categories := category_table(board.runs)):
            blocks += _blocks(categories)
        blocks += [block for each in tables_of(board.runs) for block in _blocks(each)]
    blocks += [block for table in report.pairings for block in _blocks(rows_of(table))]
    for trend in trends:
        rows = (
            [
                point.config,
                point.value,
                f"{wording.score(point.index.value)} {wording.interval(point.index)}",
                *map(wording.share, point.factors.values()),
                point.coverage,
            ]
            for point in trend.points
        )
        blocks += [
            f"## {_escaped(f'{trend.title}, by {trend.tag}')}",
            _table(["config", trend.tag, INDICES[trend.index], *trend.factor_headings, "scored"], rows),
        ]
    return "\n\n".join([*blocks, *map(_escaped, footnotes(report.runs))]) + "\n"


def as_html(report: Report, trends: Sequence[Trend] = (), galleries: Sequence["Gallery"] = ()) -> str:
    """Return a report, its trends and its runs' illustrations as one HTML page that needs no other file."""
    return page_of("leaderboard.html", report, trends=trends, galleries=galleries)


def page_of(template: str, report: Report, **values: object) -> str:
    """Render a template with a report's boards, pairings and notes, and with any further `values`."""
    return (
        templates()
        .get_template(template)
        .render(boards=boards(report.runs), pairings=report.pairings, notes=footnotes(report.runs), **values)
    )


@cache
def templates() -> jinja2.Environment:
    """Return the loader of every page's template. `EXAM:FILE` names one in the folder of an exam or of its track."""
    own = {
        name: jinja2.FileSystemLoader([entry.folder / "templates", *_track_templates(entry)])
        for name, entry in exam_entries().items()
    }
    loaded = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader("dualexam.report"), jinja2.PrefixLoader(own, ":")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    loaded.globals.update(names=INDICES, factors=FACTORS, say=wording, tables_of=tables_of, rows_of=rows_of)
    loaded.globals.update(exam_named=exam_named, factors_of=factors_of)
    return loaded


def _csv_row(run: RunResult, board: Board) -> dict[str, object]:
    row: dict[str, object] = {
        "run": run.id,
        **run.model_dump(include={"track", "config", "control", "status", "group"}),
        "grader": "; ".join(run.graders),
    }
    row |= {f"inventory_{key}": value for key, value in run.inventory}
    for name, index in run.indices.items():
        row |= {name: index.value, f"{name}_low": index.low, f"{name}_high": index.high, f"{name}_rank": index.rank}
        row |= {f"{name}_worst": index.bounds[0], f"{name}_best": index.bounds[1]}
    groups = {
        "cases": dict(run.coverage),
        "metric": dict.fromkeys(board.factors) | run.metrics,
        "ending": run.endings,
        "did_not_play": run.did_not_play,
        "category": {category.category: category.score for category in run.categories},
        "tag": run.tags,
    }
    row |= {f"{group}_{key}": value for group, values in groups.items() for key, value in values.items()}
    row |= dict(run.usage)
    row["grader_error"] = " ".join(citations([run]))
    row["note"] = " ".join([*rescore_notes([run]), list(footnotes(board.runs))[-1]])
    return row


def _escape_formula(text: str) -> str:
    text = wording.inert(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _blocks(rows: TextTable) -> Iterator[str]:
    return filter(None, [f"### {_escaped(rows.title)}", _table(rows.header, rows.rows), _escaped(rows.note)])


def _cells(run: RunResult, board: Board) -> Iterator[str]:
    yield run.config
    for name in board.indices:
        yield f"{wording.score(run.indices[name].value)} {wording.interval(run.indices[name])}".strip()
        yield board.rank(run, name)
    yield from (wording.share(run.metrics.get(name)) for name in board.factors)
    yield wording.coverage(run)
    if not board.is_score_table:
        yield from (
            wording.share(run.metrics.get("success")),
            wording.tally(run.endings),
            wording.cost(run.usage),
        )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table, with columns of words aligned left and columns of numbers aligned right."""
    body = list(rows)
    lines = [f"| {' | '.join(map(_escaped, cells))} |" for cells in (header, *body)]
    is_words = (not place or any(row[place][:1].isalpha() for row in body) for place in range(len(header)))
    return "\n".join([lines[0], "".join("|---" if each else "|---:" for each in is_words) + "|", *lines[1:]])


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~$!])", r"\\\1", " ".join(wording.inert(text).split()))


def _track_templates(entry: ExamEntry) -> list[Path]:
    return [] if entry.name == entry.track else [entry.folder.parent / "templates"]
