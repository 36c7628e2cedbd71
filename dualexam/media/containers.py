"""Tells a video file that is too large, or was cut short.

Decoders play what is left of a cut file without a word, and every step would shift.
"""

from pathlib import Path
from typing import BinaryIO

from .images import TooLargeError

MOST_FRAME_PIXELS = 36_000_000
"""This allows 8K."""
MOST_FRAMES = 36_000
"""Ten minutes at 60 frames a second."""
MOST_CLIP_PIXELS = 75_000_000_000
"""Ten minutes of 1080p, or two and a half of 4K, at that rate."""
_MATROSKA = b"\x1a\x45\xdf\xa3"


def check_size(width: int, height: int, frames: int) -> None:
    """Raise `TooLargeError` for a clip that would take too much memory or time to decode."""
    if width * height > MOST_FRAME_PIXELS:
        raise TooLargeError(
            f"{width} × {height}, which is larger than the limit of {MOST_FRAME_PIXELS:,} pixels a frame"
        )
    if frames > MOST_FRAMES:
        raise TooLargeError(f"longer than the limit of {MOST_FRAMES:,} frames")
    if width * height * frames > MOST_CLIP_PIXELS:
        raise TooLargeError(f"larger than the limit of {MOST_CLIP_PIXELS:,} pixels in all its frames")


def is_cut(path: Path) -> bool:
    """Whether an MP4, MOV, WebM or MKV file ends before the bytes that it declares."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(_MATROSKA):
            return _segment_end(file) > size
        return head[4:] == b"ftyp" and _boxes_end(file, size) > size


def _boxes_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size:
        file.seek(end)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        if length < 8 or (end + length > size and header[4:8] not in (b"mdat", b"moov", b"moof")):
            break  # The last box may have no length, and some writers append bytes of their own.
        end += length
    return end


def _segment_end(file: BinaryIO) -> int:
    file.seek(len(_MATROSKA))
    header = _length(file)
    file.seek(file.tell() + min(header, 4096) + 4)  # Past the header, and the segment's id.
    return _length(file) + file.tell()


def _length(file: BinaryIO) -> int:
    """Leading zeros count the further bytes. All ones, as a live recording has, mean unknown, which gives 0."""
    first = file.read(1)
    width = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(first + file.read(width - 1)) & unknown
    return 0 if length == unknown else length
