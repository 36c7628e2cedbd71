"""Decodes a step's reference: the true frame, its backdrop, and where each kind of thing is in it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ..core import Colour, Glyphs, Image, Reference, Thing, View, Writing
from ..core.probes import Box
from ..media.images import Pixels, decode, resize
from .align import Scenery
from .colours import Painted

_MIN_PIXELS = 12
"""A thing that shows fewer pixels than this, at the working size, is not looked for."""
_MIN_PAINTED_SHARE = 0.12
"""A thing has a probe's colour if that colour covers at least this share of it."""


@dataclass(frozen=True)
class ThingKind:
    """All the things in a frame that share one name."""

    thing: Thing
    labels: tuple[int, ...]
    """The numbers of these things in the reference's segments."""
    mask: Pixels
    """The mask of these things, at the working size."""
    area: int
    paint: Colour | None
    """The colour by which probes find these things, or None if they do not."""
    painted_area: int


class Layers:
    """A decoded reference. Its pictures and masks are at the working size, except for `pixels` and `segments`."""

    def __init__(self, view: View, reference: Reference) -> None:
        self.view, self.reference = view, reference
        self.scenery = scenery_of(view.scenery, view.moving)
        self.pixels = decode(reference.frame)
        self.true = resize(self.pixels, *self.scenery.size)
        self.backdrop = _small(reference.backdrop, self.scenery.size) if reference.backdrop else self.scenery.small

    @cached_property
    def segments(self) -> Pixels:
        """The number of the thing at each pixel, or 0 for scenery, at full size."""
        if self.reference.segments is None:
            return np.zeros(self.pixels.shape[:2], np.uint8)
        return np.asarray(cv2.imdecode(np.frombuffer(self.reference.segments.read(), np.uint8), cv2.IMREAD_GRAYSCALE))

    @cached_property
    def is_thing(self) -> Pixels:
        """A mask that is 255 wherever there is a thing."""
        return cv2.compare(self._small_segments, np.zeros_like(self._small_segments), cv2.CMP_GT)

    @cached_property
    def unchecked(self) -> Pixels:
        """The regions that are left to the probes alone, such as a line of text."""
        view = self.view
        boxes = [] if view.is_bare else [box for box in view.moving if box not in view.free]
        boxes += [box for probe in view.probes if isinstance(probe, Glyphs) for box in probe.regions.values()]
        boxes += [probe.region for probe in view.probes if isinstance(probe, Writing)]
        return cv2.dilate(self.scenery.mask_of(boxes), np.ones((3, 3), np.uint8))

    @cached_property
    def free(self) -> Pixels:
        """A mask that is 255 in the view's free regions."""
        return self.scenery.mask_of(self.view.free)

    @cached_property
    def painted(self) -> Painted:
        """The true frame at the working size, as the probes see its colours."""
        return Painted(self.true, blur=0)

    @cached_property
    def kinds(self) -> list[ThingKind]:
        """The kinds of thing that are large enough to be looked for."""
        counts = np.bincount(self._small_segments.ravel(), minlength=256)
        labels: dict[Thing, list[int]] = {}
        for label, thing in enumerate(self.reference.things, 1):
            if counts[label] >= _MIN_PIXELS:
                labels.setdefault(thing, []).append(label)
        by_paint = {
            colour: np.bincount(self._small_segments[self.painted.mask(colour) > 0], minlength=256)
            for colour in (self.view.paints if labels else ())
        }
        kinds = []
        for thing, own in labels.items():
            table = np.zeros(256, np.uint8)
            table[own] = 255
            area, shares = int(counts[own].sum()), {colour: int(each[own].sum()) for colour, each in by_paint.items()}
            paint = max(shares, key=shares.__getitem__, default=None)
            paint = paint if paint and shares[paint] >= _MIN_PAINTED_SHARE * area else None
            mask = cv2.LUT(self._small_segments, table)
            kinds.append(ThingKind(thing, tuple(own), mask, area, paint, shares[paint] if paint else 0))
        return kinds

    @cached_property
    def _small_segments(self) -> Pixels:
        return cv2.resize(self.segments, self.scenery.size, interpolation=cv2.INTER_NEAREST_EXACT)


@lru_cache(maxsize=16)
def layers_of(view: View, reference: Reference) -> Layers:
    """Return the decoded layers of a reference, from a cache."""
    return Layers(view, reference)


@lru_cache(maxsize=32)
def scenery_of(image: Image, moving: tuple[Box, ...]) -> Scenery:
    """Return the scenery of a true frame without its moving regions, from a cache."""
    return Scenery(decode(image), moving)


@lru_cache(maxsize=32)
def _small(image: Image, size: tuple[int, int]) -> Pixels:
    return resize(decode(image), *size)
