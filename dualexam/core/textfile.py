"""Reads a text file however an editor or a spreadsheet saved it."""

import codecs
import unicodedata
from pathlib import Path

from .errors import InputError

MAX_BYTES = 1_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    """Read UTF-8, UTF-16 or UTF-32 with any line endings. No-break spaces are kept."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", code="missing_file", file=path) from None
    if len(data) > most_bytes:
        raise InputError(f"is larger than the limit of {most_bytes:,} bytes", code="too_large", file=path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("is a workbook or an archive, not text. Save it as plain text or CSV.", file=path)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        message = f"is not valid {encoding.upper()} (byte 0x{data[error.start]:02x}). Save it as UTF-8."
        raise InputError(message, code="bad_encoding", file=path, line=line) from None
    # Text that looks the same reads the same, whichever system it was typed on.
    text = unicodedata.normalize("NFC", text).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:  # UTF-16 with no mark: the first character is ASCII in any file of ours.
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"
