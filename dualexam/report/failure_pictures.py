"""Writes the generated frames that have failures as PNG files, with each failure outlined and described."""

import io
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from ..core import Image, Record
from ..core.outputs import write_files
from ..media import images
from ..store import EpisodeKey
from . import wording
from .outlines import FailingFrame, generated_frame

_RED = (240, 29, 47)
_LEAST_WIDTH = 640
"""A smaller frame is enlarged to this width, so that the words on it can be read."""
_MOST_NOTES = 12


def write_failing_frames(record: Record, key: EpisodeKey, frames: Sequence[FailingFrame], folder: Path) -> list[Path]:
    """Write one PNG for each frame, in a folder under `folder` that is named after the episode, and return the paths.

    Raises `InputError` if a file cannot be written.
    """
    folder = folder / key.case
    if key.variant:
        folder /= re.sub(r"[^A-Za-z0-9]+", "-", key.variant)
    if key.repeat > 1:
        folder /= f"repeat-{key.repeat}"
    files = {}
    for frame in frames:
        picture = draw_failures(generated_frame(record, frame.step, frame.index), frame)
        within_clip = "" if frame.index is None else f"-frame-{frame.index:03d}"
        picture.save(file := io.BytesIO(), "PNG")
        files[folder / f"step-{frame.step:02d}{within_clip}.png"] = file.getvalue()
    write_files(files)
    return list(files)


def draw_failures(image: Image, frame: FailingFrame) -> PIL.Image.Image:
    """Return the image with each failure outlined and labelled, above a strip that gives the failures' notes."""
    pixels = images.at_width(images.decode(image), max(image.width, _LEAST_WIDTH))
    height, width = pixels.shape[:2]
    size = max(14, width // 64)
    font, margin, line_height = PIL.ImageFont.load_default(size), size // 2, round(size * 1.35)
    lines = _caption(frame, columns=round((width - 2 * margin) / (0.55 * size)))

    picture = PIL.Image.new("RGB", (width, height + len(lines) * line_height + 2 * margin), "white")
    picture.paste(_outlined(PIL.Image.fromarray(pixels), frame, size))
    pen = PIL.ImageDraw.Draw(picture)
    for row, line in enumerate(lines):
        pen.text((margin, height + margin + row * line_height), line, fill="black", font=font)
    return picture


def _outlined(picture: PIL.Image.Image, frame: FailingFrame, size: int) -> PIL.Image.Image:
    pen, font = PIL.ImageDraw.Draw(picture), PIL.ImageFont.load_default(size)
    thickness, label_height = max(2, picture.width // 400), round(size * 1.3)
    for number, failure in enumerate(frame.failures, 1):
        regions = [[(x * picture.width, y * picture.height) for x, y in region] for region in failure.regions if region]
        for points in regions:
            pen.line([*points, points[0]], fill="white", width=thickness + 2, joint="curve")
            pen.line([*points, points[0]], fill=_RED, width=thickness, joint="curve")
        if regions:
            label = frame.label(number)
            label_width = pen.textlength(label, font) + 8
            left = max(0, min(min(x for x, _ in regions[0]), picture.width - label_width))
            top = max(0, min(y for _, y in regions[0]) - label_height - thickness)
            pen.rectangle((left, top, left + label_width, top + label_height), fill=_RED)
            pen.text((left + 4, top + label_height / 2), label, fill="white", font=font, anchor="lm")
    return picture


def _caption(frame: FailingFrame, columns: int) -> list[str]:
    heading = f"Step {frame.step}" if frame.index is None else f"Step {frame.step}, frame {frame.index} of the clip"
    notes = [f"{number}. {each.type}: {each.note}" for number, each in enumerate(frame.failures[:_MOST_NOTES], 1)]
    if len(frame.failures) > _MOST_NOTES:
        notes.append(f"... and {len(frame.failures) - _MOST_NOTES} more")
    wrapped = (textwrap.wrap(wording.inert(note), columns, subsequent_indent="    ", max_lines=3) for note in notes)
    return [heading, *(line for lines in wrapped for line in lines)]
