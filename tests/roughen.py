"""What generators and their users do to a right frame."""

import io

import PIL.Image
from PIL import ImageEnhance, ImageFilter, ImageOps


def shifted(picture, across, down):
    offsets = (1, 0, -across * picture.width, 0, 1, -down * picture.height)
    return picture.transform(picture.size, PIL.Image.Transform.AFFINE, offsets, PIL.Image.Resampling.BILINEAR)


def jpeg(picture, quality):
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def square_shifted_jpeg(picture, across=0.05, down=0.05):
    return jpeg(shifted(picture.resize((1024, 1024)), across, down), 50)


ROUGHENINGS = {
    "square, shifted, JPEG 50": square_shifted_jpeg,
    "shifted the other way": lambda picture: square_shifted_jpeg(picture, -0.12, -0.12),
    "small and blurred": lambda picture: jpeg(picture.resize((832, 480)).filter(ImageFilter.GaussianBlur(1)), 40),
    "letterboxed": lambda picture: jpeg(ImageOps.pad(picture, (1024, 1024)), 70),
    "cropped to 3:2": lambda picture: jpeg(ImageOps.fit(picture, (1536, 1024)), 70),
    "zoomed and turned": lambda picture: jpeg(picture.rotate(2).crop((64, 36, 1216, 684)), 70),
    "dim and dull": lambda picture: jpeg(
        ImageEnhance.Contrast(ImageEnhance.Brightness(picture).enhance(0.7)).enhance(0.8), 70
    ),
}
