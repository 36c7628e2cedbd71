"""Writes leaderboards as CSV, Markdown, HTML and LaTeX, and says in a paragraph how they were measured.

Names from a user or a model are escaped, so they stay text.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from ..core.case import PUBLIC
from ..core.exam import exam_named
from ..core.plugins import ExamEntry, exam_entries
from ..core.results import IndexResult, RunResult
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

_INTERVALS_CAPTION = "Brackets give 95% intervals for other tasks of this kind, and for these tasks with fresh seeds."
_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After the end of a row, these would be read as its options.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "\u00d7": r"$\times$",
}
_LATEX_LETTERS = re.compile(
    "[ -~\u00df\u00e6\u00c6\u00f8\u00d8\u0153\u0152\u0142\u0141\u2013\u2014\u2018\u2019\u201c\u201d]"
)
"""The characters that LaTeX's default fonts have, besides accented letters."""
_LATEX_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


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
        header += [] if board.is_score_table else ["success", "endings", "cost", "fresh seeds"]
        for title, runs in (("", board.ranked), ("Not ranked", board.unranked), ("Controls", board.controls)):
            if runs:
                if title:
                    blocks.append(f"### {title}")
                blocks.append(_table(header, (list(_cells(run, board)) for run in runs)))
        blocks += [_escaped(f"{run.config}: {remark}.") for run in board.runs for remark in wording.remarks(run)]
        if not board.is_score_table and (categories := category_table(board.runs)):
            blocks += markdown_blocks(categories)
        blocks += [block for each in tables_of(board.runs) for block in markdown_blocks(each)]
    blocks += [block for table in report.pairings for block in markdown_blocks(rows_of(table))]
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


def as_latex(report: Report, trends: Sequence[Trend] = ()) -> str:
    """Return a report and its trends as LaTeX tables, which need the packages booktabs and graphicx."""
    tables = []
    for board in boards(report.runs):
        tables.append(_latex_board(board))
        categories = None if board.is_score_table else category_table(board.runs)
        tables += [_latex_text_table(each, board.title) for each in (categories, *tables_of(board.runs)) if each]
    tables += [_latex_text_table(rows_of(table)) for table in report.pairings]
    for trend in trends:
        header = [_latex(cell) for cell in ("config", trend.tag, INDICES[trend.index], "scored")]
        rows = [[_latex(p.config), _latex(p.value), _latex_index(p.index), _latex(p.coverage)] for p in trend.points]
        tables.append(_latex_table(f"{trend.title}, by {trend.tag}.", header, [rows], left=1))
    return "\n".join([r"% The preamble needs \usepackage{booktabs,graphicx}.", *tables])


def as_methods(report: Report, *, latex: bool = False) -> str:
    """Return a paragraph for each leaderboard, which says how its scores were measured. It is plain text or LaTeX."""
    paragraphs = (" ".join(_methods(board)) for board in boards(report.runs))
    return "\n\n".join(map(_latex if latex else wording.inert, paragraphs)) + "\n"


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


def _methods(board: Board) -> Iterator[str]:
    runs = board.runs
    if board.is_score_table:
        yield f"The scores of {_listed(run.config for run in runs)} were measured elsewhere, and only averaged here."
        return
    known = [run.provenance for run in runs if run.provenance]
    releases = _listed(launch.versions.get("dualexam", "") for each in known for launch in each.launches)
    yield f"We evaluated {_listed(map(_described, runs))} with dualexam {releases} ({board.title})."
    yield from _cases_taken(runs)
    repeats = sorted({each.repeats for each in known})
    yield (
        "Each case was run once." if repeats == [1] else f"Scores are means over {_listed(map(str, repeats))} repeats."
    )
    if graders := _listed(grader for run in runs for grader in run.graders):
        yield f"Episodes were scored from 0 to 100 by version {graders} of the grader."
    judges = (judge for each in known for judge in (each.judge, *each.other_judges) if judge)
    if names := _listed(str(judge.get("model") or judge["provider"]) for judge in judges):
        yield f"The judging was done by {names}, whose error is not measured here."
    yield from citations(runs)
    yield (
        "Brackets give 95% Wilson intervals at an effective sample size. The main one treats related cases as one "
        "cluster, and is for other tasks of this kind; the one for fresh seeds holds the tasks fixed."
    )
    if lacking := [run for run in runs if run.coverage.scored < run.coverage.planned]:
        counts = (f"{run.coverage.planned - run.coverage.scored:,} for {run.config}" for run in lacking)
        yield f"Cases without a score were left out, and not counted as zero: {_listed(counts)}."
    yield from dict.fromkeys(note for run in runs for note in run.notes)


def _cases_taken(runs: Sequence[RunResult]) -> Iterator[str]:
    coverage, inventory = runs[0].coverage, runs[0].inventory
    if inventory.suite == "custom":
        cases = f"{wording.counted(coverage.planned, 'case')} from outside dualexam's inventories"
    else:
        split = "the public split" if inventory.split == PUBLIC else f"the split {inventory.split}"
        cases = f"{coverage.planned:,} of the {coverage.inventory:,} cases of inventory {inventory.version}"
        cases += f", in {split}" if inventory.suite == "full" else f", in {split} and the suite {inventory.suite}"
    yield f"We used {cases} (hash {inventory.hash[:12]}), under the condition {runs[0].group}."
    if lacks := _listed(run.partial for run in runs):
        yield f"The scores are partial: {lacks}."


def _described(run: RunResult) -> str:
    """Return a run's config with its models, as they were asked for and as their servers named them."""
    if run.control:
        return f"the control {run.config}"
    models = _listed(run.models)
    if served := _listed(name for name in (run.provenance.served if run.provenance else ()) if name not in run.models):
        models += f", served as {served}"
    return run.config if models == run.config else f"{run.config} ({models})"


def _listed(names: Iterable[str]) -> str:
    """Join the different names as a sentence lists them: `a, b and c`."""
    *others, last = list(dict.fromkeys(filter(None, names))) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _latex_board(board: Board) -> str:
    first, is_run = board.indices[0], not board.is_score_table
    header = ["config", "rank", INDICES[first], *(["fresh seeds"] if is_run else [])]
    header += [*(INDICES[name] for name in board.indices[1:]), *board.factors.values(), "scored"]
    header += ["success", "cost"] if is_run else []

    def cells(run: RunResult) -> list[str]:
        main, *others = (_latex_index(run.indices[name]) for name in board.indices)
        fresh = [rf"{{\scriptsize {wording.fresh_seeds(run.indices[first])}}}"] if is_run else []
        words = [*(wording.share(run.metrics.get(name)) for name in board.factors), wording.coverage(run)]
        words += [wording.share(run.metrics.get("success")), wording.cost(run.usage)] if is_run else []
        name = _latex(f"{run.config} (control)" if run.control else run.config)
        return [name, board.rank(run, first), main, *fresh, *others, *map(_latex, words)]

    sections = [[cells(run) for run in runs] for runs in (board.ranked, board.unranked, board.controls) if runs]
    note = _INTERVALS_CAPTION if is_run else ""
    return _latex_table(f"{board.title}: {board.about}. {note}", [*map(_latex, header)], sections, left=1)


def _latex_index(index: IndexResult) -> str:
    value = rf"\textbf{{{wording.score(index.value)}}}" if index.rank == 1 else wording.score(index.value)
    return value if index.low is None else rf"{value} {{\scriptsize {wording.interval(index)}}}"


def _latex_text_table(table: TextTable, exam: str = "") -> str:
    caption = f"{exam}: {table.title}. {table.note}" if exam else f"{table.title}. {table.note}"
    rows = [[*map(_latex, row)] for row in table.rows]
    left = 2 if table.header[0] in ("config", "domain") else 1
    return _latex_table(caption, [*map(_latex, table.header)], [rows], left)


def _latex_table(caption: str, header: Sequence[str], sections: Sequence[Sequence[Sequence[str]]], left: int) -> str:
    """Return a floating table, with a rule between its sections. The cells are LaTeX, and the caption is text."""
    blocks = ("".join(f"{' & '.join(row)} \\\\\n" for row in rows) for rows in ([header], *sections))
    columns = "l" * left + "r" * (len(header) - left)
    body = "\\midrule\n".join(blocks)
    return templates().get_template("table.tex.txt").render(caption=_latex(caption), columns=columns, body=body)


def _latex(text: str) -> str:
    """Escape text for LaTeX, so that it prints as it is written and no command in it runs."""
    tidy = unicodedata.normalize("NFC", " ".join(wording.inert(text).split()))
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(map(_latex_character, tidy)))


def _latex_character(character: str) -> str:
    if character in _LATEX_SIGNS or _LATEX_LETTERS.match(character):
        return _LATEX_SIGNS.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _LATEX_ACCENTS:
        return f"\\{_LATEX_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that it lacks, so it gets the code point. XeLaTeX and LuaLaTeX get the character.
    return rf"\ifdefined\Umathcode {character}\else(U+{ord(character):04X})\fi{{}}"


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
        row[f"{name}_fresh_seeds_low"], row[f"{name}_fresh_seeds_high"] = index.fresh_seeds or (None, None)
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


def markdown_blocks(rows: TextTable) -> Iterator[str]:
    """Return the heading, the table and any note, each as a block of Markdown."""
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
            wording.fresh_seeds(run.indices[board.indices[0]]),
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
