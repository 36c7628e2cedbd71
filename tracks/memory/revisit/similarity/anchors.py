"""Measures object identity and state without a network, by looking for patches of one frame in a later one.

The patches are cut from the generator's own frames. A shadow only says where to cut, and where each should then be.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dualexam.media.images import Pixels, at_width, resize
from dualexam.media.poses import Array

from ..pairs import Pair
from ..spec import gated_name
from . import DecodedClip, Values, compared

_WIDTH = 208
_MOST_PATCHES, _MOST_GATED_PATCHES = 10, 40
"""The gated NMR takes more patches, because it compares fewer pairs."""
_LEAST_SIDE, _LEAST_CONTRAST = 8, 4
_LEAST_CORRELATION = 0.6
"""The correlation from which a patch counts as found."""
_MOST_OFFSET = 0.15
"""How far a patch may be from its place, as a share of the frame's width. Generators drift by about this much."""
_COLOUR_TOLERANCE = 15
"""The distance in CIELAB, over the most changed ninth of a patch, from which it has another colour."""
PixelBox = tuple[int, int, int, int]
"""The left, top, right and bottom of a box, in pixels."""


@dataclass(frozen=True)
class _View:
    """A small copy of a frame, in grey and in CIELAB, with the boxes of its patches."""

    grey: Pixels
    lab: Pixels
    boxes: dict[int, PixelBox]
    """The boxes by number. Those of landmarks have the largest first."""


def landmarks(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    """Measure `objects`, how well the landmarks are found again, and `state`, the share that keep place and colour."""

    def view(index: int) -> _View:
        grey, lab = _shrunk(footage.frames[index])
        return _View(grey, lab, _projected(footage, footage.poses[index], grey))

    def compare(ours: _View, theirs: _View) -> Values:
        likeness, kept = [], []
        for number, box in list(ours.boxes.items())[:_MOST_PATCHES]:
            best, found = _find(ours, box, theirs)
            likeness.append(best)
            due = theirs.boxes.get(number)
            is_placed = (
                due is not None and np.hypot(*np.subtract(_middle(due), _middle(found))) <= _MOST_OFFSET * _WIDTH
            )
            kept.append(
                best >= _LEAST_CORRELATION and is_placed and _recoloured(ours, box, theirs, found) < _COLOUR_TOLERANCE
            )
        return {**_likeness("objects", likeness), "state": _mean(kept)}

    return compared(pairs, lambda frames: list(map(view, frames)), compare)


def patches(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    """Measure how well the patches around the strongest corners are found again. It needs no shadow."""

    def view(index: int) -> _View:
        grey, lab = _shrunk(footage.frames[index])
        half, inner = min(12, len(grey) // 4), np.zeros_like(grey)
        inner[half:-half, half:-half] = 1
        corners = cv2.goodFeaturesToTrack(grey, _MOST_GATED_PATCHES, 0.02, 2 * half, mask=inner, blockSize=7)
        middles = [] if corners is None else corners[:, 0].astype(int).tolist()
        return _View(grey, lab, dict(enumerate((x - half, y - half, x + half, y + half) for x, y in middles)))

    def compare(ours: _View, theirs: _View) -> Values:
        return _likeness("patches", [_find(ours, box, theirs)[0] for box in ours.boxes.values()])

    return compared(pairs, lambda frames: list(map(view, frames)), compare)


def _shrunk(pixels: Pixels) -> tuple[Pixels, Pixels]:
    small = at_width(pixels, _WIDTH, _LEAST_SIDE)
    return cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def _projected(footage: DecodedClip, pose: Array, grey: Pixels) -> dict[int, PixelBox]:
    """Return the boxes of the landmarks that are mostly in the frame, and at which the generator drew something."""
    (height, width), boxes = grey.shape, {}
    fx, fy, cx, cy = footage.lens.pixels(width, height)
    signs = np.array(list(itertools.product((-1, 1), repeat=3)))
    for number, landmark in enumerate(footage.landmarks):
        corners = (landmark.middle + signs * landmark.half - pose[:3, 3]) @ pose[:3, :3]
        if corners[:, 2].min() > 0.1:
            points = corners[:, :2] / corners[:, 2:] * (fx, fy) + (cx, cy)
            whole = np.array([points.min(0), points.max(0)])
            (left, top), (right, bottom) = whole.clip(0, (width, height)).round().astype(int).tolist()
            is_in = (right - left) * (bottom - top) >= 0.6 * np.prod(whole[1] - whole[0])
            if is_in and min(right - left, bottom - top) >= _LEAST_SIDE:
                boxes[number] = left, top, right, bottom
    drawn = {number: box for number, box in boxes.items() if _cut(grey, box).std() >= _LEAST_CONTRAST}
    return dict(sorted(drawn.items(), key=lambda item: -_cut(grey, item[1]).size))


def _find(ours: _View, box: PixelBox, theirs: _View) -> tuple[float, PixelBox]:
    """Return a patch's best correlation in the other frame, and where that is."""
    _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(theirs.grey, _cut(ours.grey, box), cv2.TM_CCOEFF_NORMED))
    return best, (x, y, x + box[2] - box[0], y + box[3] - box[1])


def _likeness(metric: str, correlations: Sequence[float]) -> Values:
    """Return the mean correlation of patches, where one that is not found counts as 0.

    The gated value rises steadily instead, so that compression cannot tip a patch from nothing to much.
    """
    return {
        metric: _mean([each * (each >= _LEAST_CORRELATION) for each in correlations[:_MOST_PATCHES]]),
        gated_name(metric): _mean(np.interp(correlations, (_LEAST_CORRELATION - 0.1, 1), (0, 1)).tolist()),
    }


def _recoloured(ours: _View, box: PixelBox, theirs: _View, found: PixelBox) -> float:
    change = resize(_cut(ours.lab, box) - _cut(theirs.lab, found), 3, 3)
    return float(np.linalg.norm(change, axis=2).max())


def _cut(pixels: Pixels, box: PixelBox) -> Pixels:
    return pixels[box[1] : box[3], box[0] : box[2]]


def _middle(box: PixelBox) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0
