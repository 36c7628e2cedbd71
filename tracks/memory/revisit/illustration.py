"""Draws a rollout's first view beside its return, with what changed and what moved outlined on both."""

import io
from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from dualexam.core import Image, Record
from dualexam.core.exam import Illustration
from dualexam.core.grade import Outline, Warp
from dualexam.media.images import Pixels, resize
from dualexam.media.poses import Array

from .course import Return
from .rollout import Decoding, Rollout

_WIDTH, _GAP, _LABEL_HEIGHT = 1000, 8, 28
_HALF = (_WIDTH - _GAP) // 2
_RED, _BLUE, _WHITE, _DARK, _AMBER = (240, 29, 47), (0, 110, 255), (255, 255, 255), (28, 35, 48), (255, 200, 80)
_DASH, _DASH_PERIOD = 7, 14
"""The length of a dash, and the distance from one to the next, in pixels."""
_JPEG_QUALITY = 78
"""A report embeds a picture for every video, so each is kept to about 60 kB."""


def illustration_of(record: Record, home: Return) -> Illustration:
    """Return the illustration of a rollout's return. No frame is decoded until it is drawn."""
    return Illustration(_caption(home), partial(_draw, record, home))


def side_by_side(first: Pixels, later: Pixels, home: Return) -> Image:
    """Return a JPEG of the two frames of a return, each under its label and with the return's regions outlined."""
    scale = _HALF / max(first.shape[:2])
    width, height = (max(1, round(side * scale)) for side in first.shape[1::-1])
    picture = PIL.Image.new("RGB", (_WIDTH, _LABEL_HEIGHT + height), _DARK)
    pen, font = PIL.ImageDraw.Draw(picture), PIL.ImageFont.load_default(16)
    outcome = "return" if home.is_back else "the camera did not come back"
    halves = (
        (0, first, (), f"first view, frame {home.first}", _WHITE),
        (_HALF + _GAP, later, home.warp, f"{outcome}, frame {home.later}", _WHITE if home.is_back else _AMBER),
    )
    for left, frame, warp, label, colour in halves:
        pixels = resize(frame, width, height).copy()
        _outline(pixels, _borders(home.moving_regions, warp, width, height), _BLUE, is_dashed=True)
        _outline(pixels, _borders(home.changed_regions, warp, width, height), _RED, is_dashed=False)
        picture.paste(PIL.Image.fromarray(pixels), (left + (_HALF - width) // 2, _LABEL_HEIGHT))
        pen.text((left + _HALF / 2, _LABEL_HEIGHT / 2), label, fill=colour, font=font, anchor="mm")
    picture.save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY, subsampling=0, optimize=True)
    return Image.of(file.getvalue(), "image/jpeg", width=picture.width, height=picture.height)


def _draw(record: Record, home: Return) -> Image:
    with Decoding(Rollout.of(record)) as decoding:
        frames = decoding.frames([home.first, home.later])
        return side_by_side(frames[home.first], frames[home.later], home)


def _caption(home: Return) -> str:
    sentences = [] if home.is_back else ["The camera did not come back to the first view."]
    if home.changed is None:
        sentences.append("The two frames cannot be aligned, so nothing is outlined.")
    elif home.changed_regions:
        sentences.append(f"Solid red: what changed, which is {home.changed:.1%} of the scenery in these two frames.")
    else:
        sentences.append("No change between these two frames is large enough to outline.")
    if home.moving_regions:
        sentences.append("Dashed blue: what moved of itself or was asked to move, which is not compared.")
    return " ".join(sentences)


def _borders(regions: Sequence[Outline], warp: Warp, width: int, height: int) -> Sequence[Array]:
    """Return the pixels along the border of each region, after any warp, and cut off at the edges of the frame."""
    mask: Array = np.zeros((height, width), np.uint8)
    for region in regions:
        cv2.fillPoly(mask, [np.multiply(region, (width, height)).astype(np.int32)], (1,))
    if warp:
        scale = np.diag([width, height, 1.0])
        in_pixels = scale @ np.reshape(warp, (3, 3)) @ np.linalg.inv(scale)
        mask = cv2.warpPerspective(mask, in_pixels, (width, height), flags=cv2.INTER_NEAREST)
    return cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]


def _outline(pixels: Pixels, borders: Sequence[Array], colour: tuple[int, int, int], *, is_dashed: bool) -> None:
    """Draw borders in a colour, over a white edge that keeps them visible on any scenery."""
    if is_dashed:
        borders = [each[start : start + _DASH] for each in borders for start in range(0, len(each), _DASH_PERIOD)]
    for ink, thickness in ((_WHITE, 3), (colour, 2)):
        cv2.polylines(pixels, borders, not is_dashed, ink, thickness, cv2.LINE_AA)
