"""Reads files of rows, as people save them: JSONL, JSON, CSV, TSV and Parquet."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from dualexam.core import InputError
from dualexam.core.errors import describe, install_hint
from dualexam.core.spec import MAX_ROWS
from dualexam.loading.yaml_file import read_text

MAX_BYTES = 250_000_000
SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".parquet")
_TWO_CELLS = re.compile(r"^(?!sep=).*[^\s,;] *[,;\t] *[^\s,;].*$", re.MULTILINE)


class DataTable(NamedTuple):
    """The rows of a file, each with its line. A file that has no lines, such as Parquet, numbers its rows from 1."""

    path: Path
    rows: list[tuple[int, dict[str, Any]]]
    columns: dict[str, Any]
    """The type of each column in conditions: `str`, or `Any` if it holds lists or objects."""

    def error(self, line: int, message: str) -> InputError:
        """Return the error for a fault in one row."""
        if self.path.suffix.lower() in (".json", ".parquet"):
            return InputError(f"row {line}: {message}", code="bad_row", file=self.path)
        return InputError(message, code="bad_row", file=self.path, line=line)


def read_table(path: Path) -> DataTable:
    """Read a file of rows. Single values become text, so that every format gives the same rows.

    Raises `InputError` if the file is of another kind, is malformed, is too large or has no rows.
    """
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise InputError("is not a JSONL, JSON, CSV, TSV or Parquet file. Save it as one of those.", file=path)
    table = DataTable(path, [], {})
    for line, cells in (_parquet if suffix == ".parquet" else _json if "json" in suffix else _csv)(table):
        if not isinstance(cells, dict):
            raise table.error(line, 'a row must be an object, such as {"question": "...", "answer": "..."}')
        values = {as_cell(name): as_cell(value) for name, value in cells.items()}
        if any(value != "" for value in values.values()):
            table.rows.append((line, values))
        for name, value in values.items():
            table.columns[name] = table.columns.get(name, str) if isinstance(value, str) else Any
        if len(table.rows) > MAX_ROWS:
            raise InputError(f"has more than the limit of {MAX_ROWS:,} rows", code="too_large", file=path)
    if not table.rows:
        raise InputError("has no rows", code="bad_row", file=path)
    return table


def as_cell(value: Any) -> Any:
    """Return a single value as text. Spaces around it are dropped, unless it has several lines and may be code."""
    if isinstance(value, list | dict | bytes):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    text = unicodedata.normalize("NFC", json.dumps(value) if isinstance(value, bool) else str(value))
    text = text.encode(errors="replace").decode()
    return text if "\n" in text.strip() else text.strip()


def _json(table: DataTable) -> Iterator[tuple[int, Any]]:
    text, line = read_text(table.path, MAX_BYTES), 0
    try:
        if table.path.suffix.lower() == ".json":
            yield from enumerate(rows if isinstance(rows := json.loads(text), list) else [None], 1)
            return
        for line, written in enumerate(text.split("\n"), 1):
            if written.strip():
                yield line, json.loads(written)
    except (ValueError, RecursionError) as error:
        problem = f"not valid JSON: {getattr(error, 'msg', error)}"
        raise InputError(problem, code="bad_row", file=table.path, line=line or getattr(error, "lineno", 1)) from None


def _csv(table: DataTable) -> Iterator[tuple[int, Any]]:
    text, delimiter = read_text(table.path, MAX_BYTES), ","
    # A title may stand above the header, which is the first line with two cells. A file of one column has none.
    header = _TWO_CELLS.search(text, 0, 10_000)
    if header:
        with suppress(csv.Error):
            delimiter = csv.Sniffer().sniff(header[0], ",;\t").delimiter
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    names: list[str] = []
    line = 1
    try:
        for cells in reader:
            if not any(names):
                names = list(map(as_cell, cells)) if not header or sum(map(bool, cells)) > 1 else []
                if doubled := [name for name in names if name and names.count(name) > 1]:
                    raise table.error(line, f"the column {doubled[0]!r} is there twice")
            elif any(map(as_cell, cells[len(names) :])):
                problem = f"this row has {len(cells)} cells, and the header has {len(names)}"
                raise table.error(line, f"{problem}. Put quotes around a cell that holds {delimiter!r}.")
            else:
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}
            line = reader.line_num + 1
    except csv.Error as error:
        raise table.error(line, f"not valid CSV: {error}. Check the quotes in this row.") from None


def _parquet(table: DataTable) -> Iterator[tuple[int, Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        problem = f"Parquet needs pyarrow. {install_hint('parquet')}"
        raise InputError(problem, code="missing_dependency", file=table.path) from None
    try:
        file, size = pyarrow.parquet.ParquetFile(table.path), 0
        for number, batch in enumerate(file.iter_batches(256)):
            if (size := size + batch.nbytes) > MAX_BYTES or file.metadata.num_rows > MAX_ROWS:
                limits = f"{MAX_BYTES:,} bytes and {MAX_ROWS:,} rows"
                raise InputError(f"is over the limit of {limits}", code="too_large", file=table.path)
            yield from enumerate(batch.to_pylist(), 256 * number + 1)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"cannot be read as Parquet: {describe(error)}", code="bad_row", file=table.path) from None
