"""Parses saved files into values that do not depend on which program wrote them.

The bytes may be hostile. A file that cannot be read counts as empty.
"""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import islice

import PIL.Image

_MAX_UNPACKED_BYTES = 4 << 20
_MAX_SHEETS, _MAX_ROWS, _MAX_COLUMNS = 12, 1000, 26
_MAX_PIXELS = 4_000_000

CellKey = tuple[str, str, str]
"""Identifies a cell by its sheet, the first cell of its row, and the heading of its column."""


def comparable(path: str, data: bytes) -> object:
    """Return a value that is equal for two files with the same content. `path` gives the type of file."""
    if path.endswith(".xlsx"):
        return cells(data) or data
    if path.endswith(".png"):
        return (found.size, found.convert("RGB").tobytes()) if (found := picture(data)) else data
    return data if path.endswith(".pdf") else lines(data)


def lines(data: bytes) -> list[str]:
    """Return the lines of a text file, without trailing white space."""
    written = unicodedata.normalize("NFC", data[: 1 << 16].decode("utf-8-sig", errors="replace"))
    return [line.rstrip() for line in written.rstrip().splitlines()]


def cell_text(value: object) -> str:
    """Return the same text for a value, whether it is stored as text, as a number or as a date."""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    written = "" if value is None else unicodedata.normalize("NFC", str(value)[:80]).strip()
    with suppress(ValueError):
        return f"{round(float(written), 4) + 0.0:.12g}"
    return written


def table_cells(sheet: str, rows: Iterable[Sequence[object]]) -> dict[CellKey, str]:
    """Return a sheet's cells that are not empty.

    They are identified by `CellKey`, so sorting rows or moving columns changes nothing.
    """
    found: dict[CellKey, str] = {}
    table = [row for row in ([cell_text(value) for value in row] for row in rows) if any(row)]
    for number, row in enumerate(table[1:]):
        key = f"{row[0]} ({number})" if (sheet, row[0], table[0][0]) in found else row[0]
        if key:
            pairs = reversed(list(zip(table[0], row, strict=False)))
            found |= {(sheet, key, heading): value for heading, value in pairs if heading and value}
    return found


def cells(data: bytes) -> dict[CellKey, str]:
    """Return the cells of a workbook, or none if it cannot be read. A formula counts as the value saved with it."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # It warns about the styles that Gnumeric writes.
    try:
        book = openpyxl.load_workbook(_repacked(data), read_only=True, data_only=True, keep_links=False)
        found: dict[CellKey, str] = {}
        for sheet in book.worksheets[:_MAX_SHEETS]:
            rows = sheet.iter_rows(1, _MAX_ROWS, 1, _MAX_COLUMNS, values_only=True)
            found |= table_cells(sheet.title[:40], islice(rows, _MAX_ROWS))
        return found
    except Exception:  # A malformed workbook can raise nearly anything.
        return {}


def make_up(data: bytes) -> tuple[dict[CellKey, str], dict[CellKey, str]]:
    """Return the formulas of a workbook, and its number formats other than General, or none if it is malformed."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")
    formulas: dict[CellKey, str] = {}
    formats: dict[CellKey, str] = {}
    try:
        book = openpyxl.load_workbook(_repacked(data), read_only=True, keep_links=False)
        for sheet in book.worksheets[:_MAX_SHEETS]:
            rows = [row for row in islice(sheet.iter_rows(1, _MAX_ROWS, 1, _MAX_COLUMNS), _MAX_ROWS) if row[0].value]
            headings = [cell_text(cell.value) for row in rows[:1] for cell in row]
            for row in rows[1:]:
                first = cell_text(row[0].value)
                for heading, cell in reversed(list(zip(headings, row, strict=False))):
                    if heading and cell.data_type == "f":
                        formulas[sheet.title[:40], first, heading] = str(cell.value)
                    if heading and cell.number_format not in (None, "General"):
                        formats[sheet.title[:40], first, heading] = cell.number_format
    except Exception:  # A malformed workbook can raise nearly anything.
        return {}, {}
    return formulas, formats


def _repacked(data: bytes) -> io.BytesIO:
    """Return an uncompressed copy of a zip archive.

    It unpacks a limited number of bytes, whatever sizes the archive claims.
    """
    copy, bytes_left = io.BytesIO(), _MAX_UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as stored:
        for member in packed.infolist()[:200]:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("only deflate can be unpacked a part at a time")
            with packed.open(member) as file:
                content = file.read(bytes_left + 1)
            if (bytes_left := bytes_left - len(content)) < 0:
                raise ValueError("too large")
            stored.writestr(member.filename, content)
    return copy


def picture(data: bytes) -> PIL.Image.Image | None:
    """Return the decoded picture, or None if it is malformed or too large."""
    try:
        found = PIL.Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "BMP", "GIF"])
        if found.width * found.height > _MAX_PIXELS:
            return None
        found.load()
        return found
    except Exception:  # A malformed picture can raise nearly anything.
        return None
