"""Finds the pixels and the blobs of a colour in an aligned frame."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ..core import Colour, Image, View
from ..core.probes import Polygon
from ..media.images import Pixels, decode
from .align import Aligned

_SPECK = np.ones((3, 3), np.uint8)
_MIN_SHARE_IN_VIEW = 0.75
_FADED_SATURATION_SHARE = 0.6
"""A faded paint has at least this share of its colour's lowest saturation."""
_MIN_FADED_CHROMA = 0.19
"""A faded paint has at least this much chroma, from 0 to 1."""
_MIN_CHROMA_SHARE = 0.33
"""The shaded sides of a paint have at least this share of its strongest chroma in the picture."""
_CHROMA_PER_NOISE = 6.5
"""A paint needs this many times as much chroma as the frame has colour noise."""
_MAX_NOISE_CHROMA = 70.0
"""The most chroma that noise can make a paint need, out of 255."""
_CLIPPED_HUE_SHIFT = 4.0
"""The degrees by which a paint's hue may shift when one of its channels is clipped at its brightest."""
_HUE_DRIFT = 22.0
"""The degrees by which a generator may shift the scenery's hue."""
_CENTRAL_HUE_CHROMA = 68
"""The chroma, out of 255, that suffices in the middle of a paint's hues, in front of scenery of a nearby hue."""
_PARALLAX_PIXELS = 11
_MIN_SCENERY_CHROMA = 6
"""Scenery with no more chroma than this, out of 255, counts as grey."""
_SCENERY_CHROMA_GAIN = 1.5
"""The chroma of scenery may drift to this many times its true value."""
_MAX_CHROMA_FLOOR = 120
"""The chroma of scenery is assumed never to drift past this, out of 255."""


@dataclass(frozen=True)
class Patch:
    """A connected blob of pixels: its area, its bounding box and its centre."""

    area: int
    left: int
    top: int
    width: int
    height: int
    x: float
    y: float

    def window(self, margin: int) -> tuple[slice, slice]:
        """Return the rows and columns of its box, with a margin."""
        return window_of(self.left, self.top, self.width, self.height, margin=margin)


def window_of(left: int, top: int, width: int, height: int, *, margin: int) -> tuple[slice, slice]:
    """Return the rows and columns of a box, with a margin."""
    return slice(max(top - margin, 0), top + height + margin), slice(max(left - margin, 0), left + width + margin)


class Painted:
    """A picture in which colours are found by hue, saturation and value."""

    def __init__(self, pixels: Pixels, *, blur: float = 0.8) -> None:
        self._pixels, self._blur = pixels, blur
        self._masks: dict[Colour, Pixels] = {}
        self._blobs: dict[Colour, list[Patch]] = {}
        self._floors: dict[tuple[Colour, tuple[int, ...], float], Pixels] = {}

    @cached_property
    def _hsv(self) -> Sequence[Pixels]:
        soft = cv2.GaussianBlur(self._pixels, (5, 5), self._blur) if self._blur else self._pixels
        return cv2.split(cv2.cvtColor(soft, cv2.COLOR_RGB2HSV_FULL))

    @cached_property
    def _chroma(self) -> Pixels:
        return cv2.multiply(self._hsv[1], self._hsv[2], scale=1 / 255)

    def mask(self, colour: Colour) -> Pixels:
        """Return a mask that is 255 where the picture has a colour.

        Specks and hairlines are removed if it is blurred.
        """
        if colour not in self._masks:
            found = self._found(colour)
            self._masks[colour] = cv2.morphologyEx(found, cv2.MORPH_OPEN, _SPECK) if self._blur else found
        return self._masks[colour]

    def patches(self, colour: Colour, least: float) -> list[Patch]:
        """Return the blobs of a colour that have at least `least` pixels, largest first."""
        if colour not in self._blobs:
            self._blobs[colour] = blobs(self.mask(colour), 1)
        return [blob for blob in self._blobs[colour] if blob.area >= least]

    def floor(self, colour: Colour, shape: tuple[int, ...], drift: float = _HUE_DRIFT) -> Pixels:
        """Return, for each pixel of this scenery, the chroma that a paint needs there to be told from the scenery."""
        if (colour, shape, drift) not in self._floors:
            near = cv2.medianBlur(cv2.bitwise_and(self._chroma, self._has_hue(colour, drift)), 3)
            near = cv2.dilate(near, np.ones((_PARALLAX_PIXELS, _PARALLAX_PIXELS), np.uint8))
            near, levels = cv2.resize(near, shape[::-1], interpolation=cv2.INTER_NEAREST), np.arange(256)
            floors = np.minimum(_SCENERY_CHROMA_GAIN * levels + 25, _MAX_CHROMA_FLOOR) * (levels > _MIN_SCENERY_CHROMA)
            self._floors[colour, shape, drift] = cv2.LUT(near, floors.astype(np.uint8))
        return self._floors[colour, shape, drift]

    def _found(self, colour: Colour) -> Pixels:
        _, saturation, value = self._hsv
        return _between(saturation, *colour.saturation) & _between(value, *colour.value) & self._has_hue(colour)

    def _has_hue(self, colour: Colour, slack: float = 0.0) -> Pixels:
        hues = self._hsv[0]
        if colour.hue is None or colour.spread + slack >= 180:
            return np.full_like(hues, 255)
        low, high = ((colour.hue + side * (colour.spread + slack)) % 360 * 256 / 360 for side in (-1, 1))
        first, last = math.ceil(low), math.floor(high)
        return _levels(hues, first, last) if low <= high else ~_levels(hues, last + 1, first - 1)


class PaintedThings(Painted):
    """A picture in which paints are found even where they have faded, but never where they are only scenery."""

    def __init__(
        self, pixels: Pixels, scenery: Painted | None = None, noise: float = 0.0, *, blur: float = 0.8
    ) -> None:
        """Take the `scenery` without objects, and the `noise` by which the picture's colours differ, out of 255."""
        super().__init__(pixels, blur=blur)
        self._scenery, self._min_chroma = scenery, min(_CHROMA_PER_NOISE * noise, _MAX_NOISE_CHROMA)
        self._strong: dict[tuple[tuple[float, float], tuple[float, float]], Pixels] = {}

    @cached_property
    def _is_rich(self) -> Pixels:
        return _levels(self._chroma, _CENTRAL_HUE_CHROMA, 255)

    def _strong_enough(self, colour: Colour) -> Pixels:
        """Return where the saturation and the value suit a paint, fresh or faded. Most paints share these ranges."""
        if (ranges := (colour.saturation, colour.value)) not in self._strong:
            _, saturation, value = self._hsv
            faded = _between(saturation, _FADED_SATURATION_SHARE * colour.saturation[0], colour.saturation[1])
            faded &= _between(self._chroma, _MIN_FADED_CHROMA, 1)
            self._strong[ranges] = (faded | _between(saturation, *colour.saturation)) & _between(value, *colour.value)
        return self._strong[ranges]

    def _found(self, colour: Colour) -> Pixels:
        if not colour.is_paint:
            return super()._found(colour)
        found: Pixels = self._strong_enough(colour) & self._has_hue(colour, _CLIPPED_HUE_SHIFT)
        if self._scenery:
            is_richer = cv2.compare(self._chroma, self._scenery.floor(colour, found.shape), cv2.CMP_GE)
            # Grass may drift into the edge of green's range of hues, but not into its middle.
            is_richer_than_own = cv2.compare(self._chroma, self._scenery.floor(colour, found.shape, 0), cv2.CMP_GE)
            is_central = self._has_hue(colour, -colour.spread / 2) & is_richer_than_own & self._is_rich
            found = cv2.bitwise_and(found, cv2.bitwise_or(is_richer, is_central))
        # Tints that compression leaves in the scenery are far duller than a thing of the same hue.
        left, top, width, height = cv2.boundingRect(found)
        window = window_of(left // 2 * 2, top // 2 * 2, width + 1, height + 1, margin=2)
        richest = float(cv2.erode(cv2.bitwise_and(self._chroma[window], found[window])[::2, ::2], _SPECK).max())
        found[window] &= _levels(self._chroma[window], max(_MIN_CHROMA_SHARE * richest, self._min_chroma), 255)
        return found


def blobs(mask: Pixels, least: float) -> list[Patch]:
    """Return the blobs of a mask that have at least `least` pixels, largest first."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return []
    _, _, stats, centres = cv2.connectedComponentsWithStats(mask[top : top + height, left : left + width])
    found = [
        Patch(int(area), int(x) + left, int(y) + top, int(across), int(down), float(cx) + left, float(cy) + top)
        for (x, y, across, down, area), (cx, cy) in zip(stats[1:], centres[1:], strict=True)
        if area >= least
    ]
    return sorted(found, key=lambda blob: -blob.area)


@lru_cache(maxsize=160)
def filled(polygons: tuple[Polygon, ...], height: int, width: int, scale: float = 1.0) -> Pixels:
    """Return a mask that is 255 inside these polygons. It is cached, so do not change it."""
    mask = np.zeros((height, width), np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [(np.array(polygon) * scale).astype(np.int32)], 255)
    return mask


def is_in_view(polygons: Iterable[Polygon], frame: Aligned) -> bool:
    """Return whether most of each polygon is in the frame."""
    return all(mean_in(each, frame.in_view.view(np.uint8)) >= _MIN_SHARE_IN_VIEW for each in polygons)


def mean_in(polygon: Polygon, mask: Pixels) -> float:
    """Return the mean of a mask inside a polygon, or 0 if the polygon lies outside it."""
    inside = filled((polygon,), *mask.shape)
    left, top, width, height = cv2.boundingRect(np.maximum(np.array(polygon, np.int32), 0))
    window = window_of(left, top, width, height, margin=1)
    return cv2.mean(mask[window], inside[window])[0] if inside[window].size else 0.0


def painted_in(pixels: "Pixels", view: View, noise: float = 0.0, *, blur: float = 0.8) -> "Painted":
    """Return an aligned frame, of any size, as the view's probes see its colours."""

    return (
        PaintedThings(pixels, painted_scenery(view.scenery), noise, blur=blur)
        if view.is_bare
        else Painted(pixels, blur=blur)
    )


def _between(channel: Pixels, low: float, high: float) -> Pixels:
    return _levels(channel, 255 * low, 255 * high)


def _levels(channel: Pixels, low: float, high: float) -> Pixels:
    return cv2.inRange(channel, np.array([round(low)]), np.array([round(high)]))


@lru_cache(maxsize=16)
def painted_scenery(image: Image) -> Painted:
    """Return a view's true scenery as the probes see its colours."""
    return Painted(decode(image))
