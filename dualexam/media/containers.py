"""Tells a video file that is too large, or was cut short.

Decoders play what is left of a cut file without a word, and every step would shift.

Animated GIF, WebP and PNG, as the frames of a clip.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import PIL.Image
import PIL.ImageSequence

from .images import Pixels, TooLargeError, flatten, opened

if TYPE_CHECKING:
    import av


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


_FORMATS = ("GIF", "WEBP", "PNG")
"""Not JPEG or TIFF, whose further frames are previews and pages."""
_MOST_PIXELS = 2_000_000_000
"""In all its frames: about 1,000 of 1080p. An animation decodes far more slowly than a video."""
_UNTIMED = 100
"""Milliseconds for which browsers show a frame that has no duration."""
_SHORTEST = 30
"""Milliseconds. Durations with no larger common part differ by rounding, and not by merging."""
_DAMAGE = (OSError, SyntaxError, EOFError, IndexError, PIL.Image.DecompressionBombError)


def animation_type(path: Path) -> str | None:
    """None unless the file is an animated image."""
    try:
        with opened(path, _FORMATS) as picture:
            return picture.get_format_mimetype() if getattr(picture, "is_animated", False) else None
    except (*_DAMAGE, TooLargeError):
        return None


def animation_frames(file: BinaryIO) -> Iterator["av.VideoFrame"]:
    """Encoders merge equal frames into one long one, so a long frame is given as often as it stands for."""
    try:
        with opened(file, _FORMATS) as picture:
            check_size(picture.width, picture.height, stored := getattr(picture, "n_frames", 1))
            if picture.width * picture.height * stored > _MOST_PIXELS:
                raise TooLargeError(f"larger than an animation's limit of {_MOST_PIXELS:,} pixels in all its frames")
            durations = [_duration(each) for each in PIL.ImageSequence.Iterator(picture)]
        common = math.gcd(*durations)
        single = common if common >= _SHORTEST else max(min(durations), _SHORTEST)
        check_size(picture.width, picture.height, sum(durations) // single)
        file.seek(0)
        with opened(file, _FORMATS) as picture:
            starts = itertools.accumulate(durations, initial=0)
            for each, start, duration in zip(PIL.ImageSequence.Iterator(picture), starts, durations, strict=False):
                pixels, count = flatten(each), max(1, round(duration / single))
                yield from (_timed(pixels, start + duration * index // count) for index in range(count))
    except _DAMAGE as error:
        raise ValueError(f"a damaged animation ({error})") from None


def _duration(frame: PIL.Image.Image) -> int:
    frame.load()  # A WebP frame has no duration before.
    return round(frame.info.get("duration", 0)) or _UNTIMED


def _timed(pixels: Pixels, milliseconds: int) -> "av.VideoFrame":
    import av

    frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
    frame.pts, frame.time_base = milliseconds, Fraction(1, 1000)
    return frame
