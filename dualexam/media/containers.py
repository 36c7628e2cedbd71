"""Checks the files that hold clips for their size and completeness, and decodes animated GIF, WebP and PNG.

Decoders silently play what is left of a truncated file, and every step would then shift.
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

IMAGES = (".png", ".apng", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
VIDEOS = (".mp4", ".webm", ".mov", ".mkv", ".avi", ".m4v")

MAX_FRAME_PIXELS = 36_000_000
"""The most pixels in one frame. This allows 8K."""
MAX_FRAMES = 36_000
"""The most frames in one clip: ten minutes at 60 frames a second."""
MAX_CLIP_PIXELS = 75_000_000_000
"""The most pixels in a whole clip: ten minutes of 1080p, or two and a half of 4K, at 60 frames a second."""
_MATROSKA = b"\x1a\x45\xdf\xa3"

_ANIMATION_FORMATS = ("GIF", "WEBP", "PNG")
"""JPEG and TIFF are left out, because their further frames are previews and pages."""
_MAX_ANIMATION_PIXELS = 2_000_000_000
"""The most pixels in an animation: about 1,000 frames of 1080p. It decodes far more slowly than a video."""
_DEFAULT_FRAME_MS = 100
"""The milliseconds for which browsers show a frame that has no duration."""
_MIN_FRAME_MS = 30
"""The shortest frame. Durations whose common divisor is smaller differ by rounding, and not by merged frames."""
_DECODING_ERRORS = (OSError, SyntaxError, EOFError, IndexError, PIL.Image.DecompressionBombError)


def check_size(width: int, height: int, frames: int) -> None:
    """Raise `TooLargeError` for a clip that would take too much memory or time to decode."""
    if width * height > MAX_FRAME_PIXELS:
        raise TooLargeError(
            f"{width} × {height}, which is larger than the limit of {MAX_FRAME_PIXELS:,} pixels a frame"
        )
    if frames > MAX_FRAMES:
        raise TooLargeError(f"longer than the limit of {MAX_FRAMES:,} frames")
    if width * height * frames > MAX_CLIP_PIXELS:
        raise TooLargeError(f"larger than the limit of {MAX_CLIP_PIXELS:,} pixels in all its frames")


def is_truncated(path: Path) -> bool:
    """Return whether an MP4, MOV, WebM or MKV file is shorter than it declares."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(_MATROSKA):
            return _segment_end(file) > size
        return head[4:] == b"ftyp" and _boxes_end(file, size) > size


def is_clip(path: Path) -> bool:
    """Return whether a file is a video or an animated image."""
    suffix = path.suffix.lower()
    return suffix in VIDEOS or (suffix in IMAGES and animation_type(path) is not None)


def animation_type(path: Path) -> str | None:
    """Return the media type of an animated image, or None for any other file."""
    try:
        with opened(path, _ANIMATION_FORMATS) as picture:
            return picture.get_format_mimetype() if getattr(picture, "is_animated", False) else None
    except (*_DECODING_ERRORS, TooLargeError):
        return None


def animation_frames(file: BinaryIO) -> Iterator["av.VideoFrame"]:
    """Yield the frames of an animated image. Raises `ValueError` if it is damaged or too large.

    Encoders merge equal frames into one long frame, so a long frame is repeated as often as it was merged.
    """
    try:
        with opened(file, _ANIMATION_FORMATS) as picture:
            check_size(picture.width, picture.height, stored := getattr(picture, "n_frames", 1))
            if picture.width * picture.height * stored > _MAX_ANIMATION_PIXELS:
                raise TooLargeError(
                    f"larger than an animation's limit of {_MAX_ANIMATION_PIXELS:,} pixels in all its frames"
                )
            durations = [_duration(each) for each in PIL.ImageSequence.Iterator(picture)]
        common = math.gcd(*durations)
        single = common if common >= _MIN_FRAME_MS else max(min(durations), _MIN_FRAME_MS)
        check_size(picture.width, picture.height, sum(durations) // single)
        file.seek(0)
        with opened(file, _ANIMATION_FORMATS) as picture:
            starts = itertools.accumulate(durations, initial=0)
            for each, start, duration in zip(PIL.ImageSequence.Iterator(picture), starts, durations, strict=False):
                pixels, count = flatten(each), max(1, round(duration / single))
                yield from (_video_frame(pixels, start + duration * index // count) for index in range(count))
    except _DECODING_ERRORS as error:
        raise ValueError(f"a damaged animation ({error})") from None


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
    header = _ebml_length(file)
    file.seek(file.tell() + min(header, 4096) + 4)  # Skip the header and the segment's id.
    return _ebml_length(file) + file.tell()


def _ebml_length(file: BinaryIO) -> int:
    """Read a Matroska length, whose leading zeros count its further bytes.

    All ones mean that the length is unknown, as in a live recording. The result is then 0.
    """
    first = file.read(1)
    width = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(first + file.read(width - 1)) & unknown
    return 0 if length == unknown else length


def _duration(frame: PIL.Image.Image) -> int:
    frame.load()  # A WebP frame has no duration until it is loaded.
    return round(frame.info.get("duration", 0)) or _DEFAULT_FRAME_MS


def _video_frame(pixels: Pixels, milliseconds: int) -> "av.VideoFrame":
    import av

    frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
    frame.pts, frame.time_base = milliseconds, Fraction(1, 1000)
    return frame
