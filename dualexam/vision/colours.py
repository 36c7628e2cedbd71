"""Finds the pixels and the blobs of a colour in an aligned frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ..core.probes import Colour, Polygon
from ..media.images import Pixels
from .align import Aligned

_SPECK = np.ones((3, 3), np.uint8)
_IN_VIEW = 0.75


@dataclass(frozen=True)
class Blob:
    area: int
    left: int
    top: int
    width: int
    height: int
    x: float
    y: float


class Painted:
    """A picture by hue, saturation and value."""

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self._masks: dict[Colour, Pixels] = {}

    @cached_property
    def _hsv(self) -> Pixels:
        return cv2.cvtColor(cv2.GaussianBlur(self._pixels, (0, 0), 0.8), cv2.COLOR_RGB2HSV_FULL)

    def mask(self, colour: Colour) -> Pixels:
        """255 where it has the colour, without specks and hairlines."""
        if colour not in self._masks:
            low, high = (
                np.array([255 * side, 255 * colour.saturation[side], 255 * colour.value[side]]) for side in (0, 1)
            )
            found: Pixels = cv2.inRange(self._hsv, low.round(), high.round())
            if colour.hue is not None:
                apart = np.abs((np.arange(256) * 360 / 256 - colour.hue + 180) % 360 - 180)
                found &= cv2.LUT(self._hsv[..., 0], np.where(apart <= colour.spread, 255, 0).astype(np.uint8))
            self._masks[colour] = cv2.morphologyEx(found, cv2.MORPH_OPEN, _SPECK)
        return self._masks[colour]


def blobs(mask: Pixels, least: float) -> list[Blob]:
    """Those of at least `least` pixels, largest first."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return []
    _, _, stats, centres = cv2.connectedComponentsWithStats(mask[top : top + height, left : left + width])
    found = [
        Blob(int(area), int(x) + left, int(y) + top, int(across), int(down), float(cx) + left, float(cy) + top)
        for (x, y, across, down, area), (cx, cy) in zip(stats[1:], centres[1:], strict=True)
        if area >= least
    ]
    return sorted(found, key=lambda blob: -blob.area)


@lru_cache(maxsize=128)
def filled(polygons: tuple[Polygon, ...], height: int, width: int) -> Pixels:
    mask = np.zeros((height, width), np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [np.array(polygon, np.int32)], 255)
    return mask


def is_in_view(polygons: Iterable[Polygon], frame: Aligned) -> bool:
    """Whether most of each is in the frame."""
    shares = (cv2.mean(frame.in_view.view(np.uint8), filled((each,), *frame.in_view.shape))[0] for each in polygons)
    return all(share >= _IN_VIEW for share in shares)
