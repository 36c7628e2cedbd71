"""Reads and writes still images. An `Image` keeps the bytes that it arrived in, and pixels are RGB arrays of uint8."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageFile
import PIL.ImageOps
from numpy.typing import NDArray

from ..core import Image, InvalidError

Pixels = NDArray[Any]
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")
"""The formats that are opened. Pillow goes by a file's content, and would have Ghostscript run a PostScript file."""
_SENDABLE = ("image/png", "image/jpeg", "image/webp")
MAX_PIXELS = 64_000_000
"""The most pixels in a still image. This allows a phone's photo of 50 megapixels."""
MAX_BYTES = 250_000_000
_is_sideways: dict[str, bool] = {}
"""A cache by hash of which images need turning. Every call to an agent checks every image in its conversation."""

OTHER = "application/octet-stream"
"""The media type of a file that is neither an image nor a video that browsers show."""

_BROWSER_IMAGES = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp", "AVIF": "avif"}
_BROWSER_VIDEOS = ("mp4", "webm")


class TooLargeError(ValueError):
    """A picture or a clip is over a limit."""


def opened(file: BinaryIO | Path, formats: Sequence[str] = _FORMATS) -> PIL.ImageFile.ImageFile:
    """Read only a picture's header. Raises `TooLargeError` if it has too many pixels to decode."""
    limit = f"larger than the limit of {MAX_PIXELS:,} pixels"
    try:
        with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
            picture = PIL.Image.open(file, formats=tuple(formats))
    except PIL.Image.DecompressionBombError:
        raise TooLargeError(limit) from None
    if picture.width * picture.height > MAX_PIXELS:
        picture.close()
        raise TooLargeError(f"{picture.width} × {picture.height}, which is {limit}")
    return picture


def from_bytes(data: bytes) -> Image:
    """Return the image in these bytes. Raises `ValueError` unless all of it decodes."""
    try:
        with opened(io.BytesIO(data)) as picture:
            media_type = picture.get_format_mimetype() or "application/octet-stream"
            PIL.ImageOps.exif_transpose(picture, in_place=True)
            width, height = picture.size
    except PIL.UnidentifiedImageError:
        raise ValueError("not an image") from None
    except (OSError, SyntaxError) as error:
        raise ValueError(f"a damaged image ({error})") from None
    return Image.of(data, media_type, width=width, height=height)


def read_image(path: Path) -> Image:
    """Return the image in a file. Raises `ValueError` unless it is a complete image within the limits."""
    if path.stat().st_size > MAX_BYTES:
        raise TooLargeError(f"larger than the limit of {MAX_BYTES:,} bytes")
    return from_bytes(path.read_bytes())


def encode_uncompressed(pixels: Pixels) -> Image:
    """Return the pixels as a PPM image, for a frame that is only read once and never stored."""
    height, width = pixels.shape[:2]
    data = b"P6 %d %d 255\n" % (width, height) + pixels.tobytes()
    return Image.of(data, "image/x-portable-pixmap", width=width, height=height)


def encode(pixels: Pixels) -> Image:
    """Return the pixels as a PNG."""
    import cv2

    check_finite(pixels)
    _, data = cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_PNG_COMPRESSION, 2])
    return Image.of(data.tobytes(), "image/png", width=pixels.shape[1], height=pixels.shape[0])


def check_finite(pixels: Pixels) -> None:
    """Raise `InvalidError` for NaN or infinite pixels, which would otherwise be scored as a black frame."""
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise InvalidError("the frames hold NaN, as half precision often gives. Try `dtype: bfloat16` or `float32`")


def encode_jpeg(pixels: Pixels) -> Image:
    """Return the pixels as a JPEG. A request can hold ten times as many photographs in this form."""
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return Image.of(file.getvalue(), "image/jpeg", width=pixels.shape[1], height=pixels.shape[0])


def decode(image: Image) -> Pixels:
    """Return an image's pixels: upright, in 8 bits, and with any transparency laid over white."""
    picture = opened(io.BytesIO(image.read()))
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    return flatten(picture)


def flatten(picture: PIL.Image.Image) -> Pixels:
    """Return a Pillow image as 8-bit RGB, with any transparency laid over white."""
    if picture.mode.startswith("I"):
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        clear = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        picture = PIL.Image.new("RGB", picture.size, "white")
        picture.paste(clear, mask=clear)
    return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    """Return the pixels at this size. If they already have it, the same array is returned."""
    import cv2

    if pixels.shape[:2] == (height, width):
        return pixels
    shrinks = width * height < pixels.shape[0] * pixels.shape[1]
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def largest_channel(pixels: Pixels) -> Pixels:
    """Return the largest of each pixel's three channels, many times faster than `pixels.max(2)`."""
    return np.asarray(np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]))


def at_width(pixels: Pixels, width: int, least_height: int = 1) -> Pixels:
    """Return the pixels at this width, keeping their aspect ratio."""
    return resize(pixels, width, max(least_height, round(width * pixels.shape[0] / pixels.shape[1])))


def sendable(image: Image, longest_side: int | None = None) -> Image:
    """Return an upright image that every provider accepts, with no side longer than `longest_side`.

    An image that needs no change is returned as it is. Any other becomes a PNG, unless it was a JPEG.
    """
    scale = min(1.0, longest_side / max(image.width, image.height)) if longest_side else 1.0
    if scale == 1 and image.media_type in _SENDABLE:
        return upright(image)
    return _scaled(image, scale)


def upright(image: Image) -> Image:
    """Return the image itself, or a rotated copy if its orientation tag asks for one."""
    if (is_sideways := _is_sideways.get(image.sha256)) is None:
        if len(_is_sideways) > 100_000:
            _is_sideways.clear()
        is_sideways = _is_sideways[image.sha256] = _has_orientation_tag(image.read())
    return _scaled(image, 1.0) if is_sideways else image


def as_png(image: Image) -> bytes:
    """Return the bytes of an image as an upright PNG."""
    return (upright(image) if image.media_type == "image/png" else encode(decode(image))).read()


def file_type(file: BinaryIO) -> tuple[str, str]:
    """Return the media type and the extension of a file, by its content. Neither is one that a browser would run.

    The type that a record states may come from a model, so it is not trusted.
    """
    with suppress(OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
        name = PIL.Image.open(file, formats=list(_BROWSER_IMAGES)).format
        # Pillow reports a phone's JPEG that holds several pictures as MPO.
        name = name if name in _BROWSER_IMAGES else "JPEG"
        return f"image/{name.lower()}", _BROWSER_IMAGES[name]
    import av

    for extension in _BROWSER_VIDEOS:
        file.seek(0)
        with suppress(av.FFmpegError, OSError, ValueError), av.open(file, "r", format=extension) as container:
            if container.streams.video:
                return f"video/{extension}", extension
    return OTHER, "bin"


def _has_orientation_tag(data: bytes) -> bool:
    if data.startswith(b"\x89PNG") and b"eXIf" not in data:  # Pillow decodes a whole PNG to find its tags.
        return False
    with opened(io.BytesIO(data)) as picture:
        return picture.getexif().get(PIL.ExifTags.Base.Orientation) in range(2, 9)


@lru_cache(maxsize=256)
def _scaled(image: Image, scale: float) -> Image:
    pixels = resize(decode(image), max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return encode_jpeg(pixels) if image.media_type == "image/jpeg" else encode(pixels)
