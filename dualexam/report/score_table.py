"""Reads tables that people saved from spreadsheets, such as category scores that were measured elsewhere."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core import Exam, InputError
from ..core.base import digest
from ..core.errors import misspelt, unknown
from ..core.exam import all_exams
from ..core.results import Coverage, InventoryRef, RunResult
from ..loading.specs import inventory
from ..loading.yaml_file import MAX_BYTES, read_text
from ..stats.indices import Category
from .boards import SCORE_TABLE_GROUP
from .summary import category_result, index_results

_DELIMITERS = ",;\t|"

COLUMNS = ("config", "domain", "category", "cases", "score")
"""The columns of a score table."""
_NOT_RUN = ("", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none")
"""The ways of writing that a category has no score."""


@dataclass(frozen=True)
class Row:
    """One row of a table: its line number in the file, and its cells by column."""

    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class _Entry:
    """One config's score in one category."""

    line: int
    config: str
    domain: str
    category: str
    cases: int
    score: float | None


def read_sheet(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), most_bytes: int = MAX_BYTES
) -> list[Row]:
    """Return the rows under the header that names `columns`, in any order and letter case.

    Titles above the header, other columns, empty rows, comments and a repeated header are skipped. An `optional` column
    that is absent gives empty cells. Raises `InputError` if there is no such header, or if a row is malformed.
    """
    text = read_text(path, most_bytes).replace("\u00a0", " ")
    header = max(text.splitlines(), key=lambda line: _likeness(line, columns), default="")
    try:
        delimiter = csv.Sniffer().sniff(header, _DELIMITERS).delimiter
    except csv.Error:
        raise InputError(
            f"found no header with the columns {', '.join(columns)}", code="bad_table", file=path, line=1
        ) from None
    nearest: tuple[int, list[str]] = (1, [])
    records = _records(text, delimiter, path)
    for line, cells in records:
        names = [cell.lower() for cell in cells]
        if set(columns) <= set(names):
            if doubled := [column for column in columns if names.count(column) > 1]:
                raise InputError(f"the column {doubled[0]!r} is there twice", file=path, line=line)
            return list(_rows(records, names, [*columns, *optional], path))
        if len(set(columns) & set(names)) > len(set(columns) & set(nearest[1])):
            nearest = line, names
    line, names = nearest
    problem = f"found no header with the columns {', '.join(columns)}"
    if names:
        absent = [column for column in columns if column not in names]
        hints = (unknown("column", name, absent) for name in names if name and name not in columns)
        problem = next((hint for hint in hints if "Did you" in hint), f"the column {absent[0]!r} is missing")
    raise InputError(problem, code="bad_table", file=path, line=line)


def parse_number(text: str) -> float | None:
    """Parse a number with a decimal point or a decimal comma. Return None if the text is not one."""
    plain = re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?", text)
    return float(text.replace(",", ".")) if plain else None


def read_scores(path: Path) -> list[RunResult]:
    """Read a score table, and return one result for each config in it.

    A category that is empty or absent for a config counts as not run. Raises `InputError`, with the line, for a bad
    row.
    """
    path = path.expanduser()
    entries = [_entry(row, path) for row in read_sheet(path, COLUMNS)]
    if not entries:
        raise InputError("has a header and no rows", code="bad_table", file=path)
    exams = (exam for exam in all_exams() if exam.takes_score_tables)
    exam = max(exams, key=lambda each: sum(entry.category in inventory(each.name).counts for entry in entries))
    declared = inventory(exam.name)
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
            misspellings = (
                misspelt("category", entry.category, declared.counts),
                misspelt("domain", entry.domain, declared.domains),
            )
            problem = misspellings[0] or misspellings[1]
        if problem:
            raise InputError(problem, code="bad_table", file=path, line=entry.line)
    for category, entry in shape.items():
        if category not in declared.counts and not all(category in rows for rows in by_config.values()):
            problem = f"{unknown('category', category, declared.counts)} One of your own needs a row for every config."
            raise InputError(problem, code="bad_table", file=path, line=entry.line)
    return [_result(exam, shape, rows) for rows in by_config.values()]


def _likeness(line: str, columns: Sequence[str]) -> tuple[int, int]:
    """Return how much a line looks like the header: how many of the columns it names, and how few other words."""
    words = re.findall(r"\w+", line.lower())
    named = len(set(words).intersection(columns))
    return named, named - len(words)


def _records(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for cells in reader:
            tidy = [" ".join(cell.replace("\ufeff", "").replace("\u200b", "").strip("\x1a").split()) for cell in cells]
            if any(tidy):
                yield reader.line_num, tidy
    except csv.Error as error:
        raise InputError(f"not a table: {error}", code="bad_table", file=path, line=reader.line_num) from None


def _rows(
    records: Iterator[tuple[int, list[str]]], names: list[str], columns: Sequence[str], path: Path
) -> Iterator[Row]:
    for line, cells in records:
        is_comment = cells[0].startswith("#") and not any(cells[len(columns) - 2 :])
        if is_comment or [cell.lower() for cell in cells] == names:
            continue
        if any(cells[len(names) :]):
            message = "this row has more cells than the header. Put a value that holds the separator in quotes."
            raise InputError(message, code="bad_table", file=path, line=line)
        named = dict(zip(names, cells, strict=False))
        yield Row(line, {column: named.get(column, "") for column in columns})


def _entry(row: Row, path: Path) -> _Entry:
    def refuse(problem: str) -> InputError:
        return InputError(problem, code="bad_table", file=path, line=row.line)

    cells = row.cells
    if empty := [column for column in COLUMNS[:4] if not cells[column]]:
        raise refuse(f"this row has no {empty[0]}")
    cases = parse_number(cells["cases"])
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", cells["cases"]):
        raise refuse(f"cases: {cells['cases']!r} could be a thousand times more or less. Write it with digits only.")
    if cases is None or cases < 1 or not cases.is_integer():
        raise refuse(f"cases: expected a whole number from 1, not {cells['cases']!r}")
    score = parse_number(cells["score"].removesuffix("%").strip())
    if cells["score"].lower() not in _NOT_RUN and (score is None or not 0 <= score <= 100):
        raise refuse(f"score: expected a number from 0 to 100, or nothing if it was not run; not {cells['score']!r}")
    domain, category = (re.sub(r"[ _]+", "-", cells[column].lower()) for column in ("domain", "category"))
    return _Entry(row.line, cells["config"], domain, category, int(cases), score)


def _result(exam: Exam, shape: dict[str, _Entry], rows: dict[str, _Entry]) -> RunResult:
    name, declared = next(iter(rows.values())).config, inventory(exam.name).counts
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
        track=exam.track,
        config=name,
        models=(name,),
        control=False,
        status="finished",
        group=SCORE_TABLE_GROUP,
        inventory=InventoryRef(version=None, split=None, suite=SCORE_TABLE_GROUP, hash=table),
        coverage=Coverage(
            inventory=planned + absent,
            planned=planned,
            scored=scored,
            invalid=0,
            unsupported=0,
            full=scored == planned + absent,
        ),
        indices=index_results(exam, categories),
        categories=tuple(results),
    )
