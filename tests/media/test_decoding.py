"""Lossless files decode to their own pixels, and damaged ones do not decode."""

import io

import numpy as np
import PIL.Image
import pytest

from dualexam.core import Image
from dualexam.media import images

PIXELS = np.random.default_rng(0).integers(0, 256, (21, 37, 3), np.uint8)


@pytest.mark.parametrize("encode", [images.encode, images.encode_uncompressed])
def test_a_lossless_image_decodes_to_its_pixels(encode):
    assert np.array_equal(images.decode(encode(PIXELS)), PIXELS)


def test_a_png_with_a_transparent_colour_is_laid_over_white():
    PIL.Image.fromarray(PIXELS).save(file := io.BytesIO(), "PNG", transparency=tuple(PIXELS[0, 0].tolist()))
    assert images.decode(images.from_bytes(file.getvalue()))[0, 0].tolist() == [255, 255, 255]


@pytest.mark.parametrize("encode", [images.encode, images.encode_uncompressed])
def test_a_truncated_image_does_not_decode(encode):
    whole = encode(PIXELS)
    with pytest.raises(OSError, match="truncated"):
        images.decode(Image.of(whole.read()[:-900], whole.media_type, width=37, height=21))
