"""What both harnesses' tasks show: a page of text, and with PICTURE set, a PNG that no other page has."""

import os
import struct
import zlib
from pathlib import Path

INSTRUCTION = "Read the pages in turn, then answer: done."
_PICTURE = Path(os.environ["PICTURE"]).read_bytes() if "PICTURE" in os.environ else None
_END = 12
"""The bytes of a PNG's last chunk."""


def text(book: int, page: int) -> str:
    return f"Book {book}, page {page}. " + "The ledger lists what came in, what went out, and what is left. " * 4


def picture(book: int, page: int) -> bytes | None:
    """A comment makes it new, so that neither harness is charged for drawing."""
    if _PICTURE is None:
        return None
    chunk = f"tEXtComment\0{book}/{page}".encode()
    comment = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return _PICTURE[:-_END] + comment + _PICTURE[-_END:]
