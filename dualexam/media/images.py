"""Still images. An `Image` keeps the bytes it arrived in; pixels are RGB arrays of uint8."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import PIL.ImageOps
from numpy.typing import NDArray

from ..core import Image

Pixels = NDArray[Any]
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")
"""Pillow goes by a file's content, and would hand PostScript to Ghostscript, which runs it."""
_SENDABLE = ("image/png", "image/jpeg", "image/webp")


def from_bytes(data: bytes) -> Image:
    """Raises `ValueError` unless all of `data` decodes."""
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            width, height = PIL.ImageOps.exif_transpose(picture).size
            media_type = picture.get_format_mimetype() or "application/octet-stream"
    except PIL.UnidentifiedImageError:
        raise ValueError("not an image") from None
    except (OSError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise ValueError(f"a damaged image ({error})") from None
    return Image.of(data, media_type, width=width, height=height)


def read_image(path: Path) -> Image:
    return from_bytes(path.read_bytes())


def encode_uncompressed(pixels: Pixels) -> Image:
    """Return the pixels as a PPM image, for a frame that is only read once and never stored."""
    height, width = pixels.shape[:2]
    data = b"P6 %d %d 255\n" % (width, height) + pixels.tobytes()
    return Image.of(data, "image/x-portable-pixmap", width=width, height=height)


def encode(pixels: Pixels) -> Image:
    """As PNG."""
    import cv2

    _, data = cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_PNG_COMPRESSION, 2])
    return Image.of(data.tobytes(), "image/png", width=pixels.shape[1], height=pixels.shape[0])


def encode_jpeg(pixels: Pixels) -> Image:
    """For photographs, of which a request can hold ten times as many in this form."""
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return Image.of(file.getvalue(), "image/jpeg", width=pixels.shape[1], height=pixels.shape[0])


def decode(image: Image) -> Pixels:
    """Upright, in 8 bits, with any transparency laid over white."""
    picture = PIL.Image.open(io.BytesIO(image.read()), formats=_FORMATS)
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    return flatten(picture)


def flatten(picture: PIL.Image.Image) -> Pixels:
    if picture.mode.startswith("I"):
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    import cv2

    if pixels.shape[:2] == (height, width):
        return pixels
    shrinks = width * height < pixels.shape[0] * pixels.shape[1]
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def at_width(pixels: Pixels, width: int, least_height: int = 1) -> Pixels:
    """In its own proportions."""
    return resize(pixels, width, max(least_height, round(width * pixels.shape[0] / pixels.shape[1])))


def sendable(image: Image, longest_side: int | None = None) -> Image:
    """The image itself if every provider takes it as it is; otherwise one that fits: a PNG, unless it was a JPEG."""
    scale = min(1.0, longest_side / max(image.width, image.height)) if longest_side else 1.0
    if scale == 1 and image.media_type in _SENDABLE:
        return image
    return _scaled(image, scale)


@lru_cache(maxsize=256)
def _scaled(image: Image, scale: float) -> Image:
    pixels = resize(decode(image), max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return encode_jpeg(pixels) if image.media_type == "image/jpeg" else encode(pixels)


def as_png(image: Image) -> bytes:
    return (image if image.media_type == "image/png" else encode(decode(image))).read()
