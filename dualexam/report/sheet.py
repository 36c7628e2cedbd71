"""Reads a table as a spreadsheet or a person saved it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError
from ..core.errors import unknown
from ..core.textfile import MAX_BYTES, read_text

_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]


def read_sheet(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), most_bytes: int = MAX_BYTES
) -> list[Row]:
    """The rows under the header that names `columns`, in any order and letter case.

    Titles above the header, other columns, empty rows, comments and a repeated header are passed over.
    """
    text = read_text(path, most_bytes).replace("\u00a0", " ")
    nearest: tuple[int, list[str]] = (1, [])
    for delimiter in _DELIMITERS:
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


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma; None if it is neither."""
    plain = re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?", text)
    return float(text.replace(",", ".")) if plain else None
