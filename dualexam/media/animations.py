"""Animated GIF, WebP and PNG, as the frames of a clip."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import PIL.Image
import PIL.ImageSequence

from .images import Pixels, flatten

if TYPE_CHECKING:
    import av

_FORMATS = ("GIF", "WEBP", "PNG")
"""Not JPEG or TIFF, whose further frames are previews and pages."""
_UNTIMED = 100
"""Milliseconds for which browsers show a frame that has no duration."""
_DAMAGE = (OSError, SyntaxError, EOFError, IndexError, PIL.Image.DecompressionBombError)


def media_type(path: Path) -> str | None:
    """None unless the file is an animated image."""
    try:
        with PIL.Image.open(path, formats=_FORMATS) as picture:
            return picture.get_format_mimetype() if getattr(picture, "is_animated", False) else None
    except _DAMAGE:
        return None


def frames(file: BinaryIO) -> Iterator["av.VideoFrame"]:
    """Encoders merge equal frames into one long one, so a long last frame comes again where it ends."""
    elapsed, durations = 0, []
    try:
        with PIL.Image.open(file) as picture:
            for each in PIL.ImageSequence.Iterator(picture):
                pixels = flatten(each)
                yield _timed(pixels, elapsed)
                durations.append(round(each.info.get("duration", 0)) or _UNTIMED)
                elapsed += durations[-1]
    except _DAMAGE as error:
        raise ValueError(f"a damaged animation ({error})") from None
    if durations[-1] >= 2 * min(durations):
        yield _timed(pixels, elapsed - min(durations))


def _timed(pixels: Pixels, milliseconds: int) -> "av.VideoFrame":
    import av

    frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
    frame.pts, frame.time_base = milliseconds, Fraction(1, 1000)
    return frame
