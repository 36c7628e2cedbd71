"""What a saved file says, whichever program wrote it. The bytes may be hostile: what cannot be read says nothing."""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import islice

import PIL.Image

_MOST_UNPACKED = 4 << 20
_MOST_SHEETS, _MOST_ROWS, _MOST_COLUMNS = 12, 1000, 26
_MOST_PIXELS = 4_000_000

Cell = tuple[str, str, str]
"""The sheet, the first cell of the row, and the column's heading."""


def of(path: str, data: bytes) -> object:
    """Equal for two files that say the same."""
    if path.endswith(".xlsx"):
        return cells(data) or data
    if path.endswith(".png"):
        return (found.size, found.convert("RGB").tobytes()) if (found := picture(data)) else data
    return data if path.endswith(".pdf") else lines(data)


def lines(data: bytes) -> list[str]:
    written = unicodedata.normalize("NFC", data[: 1 << 16].decode("utf-8-sig", errors="replace"))
    return [line.rstrip() for line in written.rstrip().splitlines()]


def plain(value: object) -> str:
    """One spelling for a value, whether it is held as text, as a number or as a date."""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    written = "" if value is None else unicodedata.normalize("NFC", str(value)[:80]).strip()
    with suppress(ValueError):
        return f"{round(float(written), 4) + 0.0:.12g}"
    return written


def table_cells(sheet: str, rows: Iterable[Sequence[object]]) -> dict[Cell, str]:
    """Cells go by their row's first cell and their heading, so sorting rows or moving columns changes nothing."""
    found: dict[Cell, str] = {}
    table = [row for row in ([plain(value) for value in row] for row in rows) if any(row)]
    for number, row in enumerate(table[1:]):
        key = f"{row[0]} ({number})" if (sheet, row[0], table[0][0]) in found else row[0]
        if key:
            pairs = reversed(list(zip(table[0], row, strict=False)))
            found |= {(sheet, key, heading): value for heading, value in pairs if heading and value}
    return found


def cells(data: bytes) -> dict[Cell, str]:
    """A formula counts as the value that was saved with it."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # It remarks on the styles that Gnumeric writes.
    try:
        book = openpyxl.load_workbook(_repacked(data), read_only=True, data_only=True, keep_links=False)
        found: dict[Cell, str] = {}
        for sheet in book.worksheets[:_MOST_SHEETS]:
            rows = sheet.iter_rows(1, _MOST_ROWS, 1, _MOST_COLUMNS, values_only=True)
            found |= table_cells(sheet.title[:40], islice(rows, _MOST_ROWS))
        return found
    except Exception:  # A malformed workbook can raise nearly anything.
        return {}


def _repacked(data: bytes) -> io.BytesIO:
    """Unpacks no more than a limit, whatever sizes the archive claims."""
    copy, room = io.BytesIO(), _MOST_UNPACKED
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as stored:
        for member in packed.infolist()[:200]:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("only deflate can be unpacked a part at a time")
            with packed.open(member) as file:
                content = file.read(room + 1)
            if (room := room - len(content)) < 0:
                raise ValueError("too large")
            stored.writestr(member.filename, content)
    return copy


def picture(data: bytes) -> PIL.Image.Image | None:
    try:
        found = PIL.Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "BMP", "GIF"])
        if found.width * found.height > _MOST_PIXELS:
            return None
        found.load()
        return found
    except Exception:  # As above.
        return None
