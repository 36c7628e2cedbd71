"""Animated GIF, WebP and PNG, as the frames of a clip."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import PIL.Image
import PIL.ImageSequence

from .containers import check_size
from .images import Pixels, TooLargeError, flatten, opened

if TYPE_CHECKING:
    import av

_FORMATS = ("GIF", "WEBP", "PNG")
"""Not JPEG or TIFF, whose further frames are previews and pages."""
_MOST_PIXELS = 2_000_000_000
"""In all its frames: about 1,000 of 1080p. An animation decodes far more slowly than a video."""
_UNTIMED = 100
"""Milliseconds for which browsers show a frame that has no duration."""
_SHORTEST = 30
"""Milliseconds. Durations with no larger common part differ by rounding, and not by merging."""
_DAMAGE = (OSError, SyntaxError, EOFError, IndexError, PIL.Image.DecompressionBombError)


def media_type(path: Path) -> str | None:
    """None unless the file is an animated image."""
    try:
        with opened(path, _FORMATS) as picture:
            return picture.get_format_mimetype() if getattr(picture, "is_animated", False) else None
    except (*_DAMAGE, TooLargeError):
        return None


def frames(file: BinaryIO) -> Iterator["av.VideoFrame"]:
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
