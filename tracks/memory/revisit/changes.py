"""Compares a view with its return, and tells what was forgotten from what moved of itself or was asked to move."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from dualexam.core.grade import Outline
from dualexam.core.probes import Box
from dualexam.media.images import Pixels, at_width, resize
from dualexam.media.poses import Array

from .alignment import laid_over
from .movers import Motion

_COMPARED_WIDTH = 104
_COLOUR_TOLERANCE = 18
"""The distance in CIELAB above which a pixel has another colour."""
_HISTOGRAM_BINS = 8
_MOST_WOBBLE = 0.015
"""The share of the width by which a whole part of the view may be out of place, after a return from a little aside."""
_LEAST_MOVING_POINTS, _MOVING_SHARE, _RESTLESS_SHARE = 3, 0.4, 0.3
"""A changed region moves of itself if this many and this share of its points move, or this share of it is restless."""
_MOST_MOVING = 0.5
"""If more of the view than this seems to move of itself, the picture is unstable, and nothing is excused."""
_LIKE_THE_THING, _MOST_GROWTH = 0.5, 4
"""A changed region may be a thing that moves if their colours overlap this much, and their sizes are this close."""
_MOST_BLENDING = 0.6
"""A region whose colours overlap this much with those around it is bare background, from which something has gone."""
_LEAST_HIDDEN = 0.08
_LEAST_OUTLINED = 0.001


class Thing(NamedTuple):
    """A thing that moves, or was asked to."""

    area: int
    colours: Array
    is_boxed: bool = False
    """Whether it is known only by a box around it, which also holds some of what is behind it."""

    def likeness(self, area: int, colours: Array) -> float:
        """Return how much a region of this area and these colours looks like the thing, from 0 to 1."""
        if self.is_boxed:
            return float(colours[self.colours > 0].sum()) ** 2 if area <= 2 * self.area else 0.0
        is_its_size = self.area / _MOST_GROWTH <= area <= self.area * _MOST_GROWTH
        return float(np.minimum(self.colours, colours).sum()) if is_its_size else 0.0


class Comparison(NamedTuple):
    """A view and its return, laid over each other. The masks are in the view's coordinates, and are smaller."""

    laid: Pixels
    covered: Array
    """The mask of what both frames show."""
    changed: Array
    """For each pixel, 1 if it has changed, or a half if only one frame has a colour there that the other lacks."""
    moving: Array

    @property
    def changed_share(self) -> float:
        """The share of the scenery in both frames that has changed."""
        return float(self.changed.sum() / max((self.covered & ~self.moving).sum(), 1))

    def remembered_parts(self, frames: Sequence[Pixels], hidden: Array) -> list[Pixels]:
        """Return the frames with only the scenery that had to be remembered. The first frame is the view.

        `hidden` is the mask of what left the frame between the visits. All else gets one blur of the view in every
        frame, so that it has no features and cannot differ. If hardly anything left, all the scenery is kept.
        """
        scenery, size = self.covered & ~self.moving, frames[0].shape[1::-1]
        tested = scenery & (resize(hidden.astype(np.float32), *scenery.shape[::-1]) > 0.5)
        kept = (tested if tested.mean() >= _LEAST_HIDDEN else scenery).astype(np.float32)
        weights = resize(cv2.blur(cv2.erode(kept, np.ones((3, 3), np.uint8)), (3, 3)), *size)
        blur = resize(resize(frames[0], 6, 4), *size)
        return [cv2.blendLinear(frame, blur, weights, 1 - weights) for frame in frames]


class Difference:
    """The regions in which a return differs from its view, and which of them are seen to move."""

    def __init__(self, view: Pixels, later: Pixels, warp: Array, before: Motion, after: Motion) -> None:
        """Lay the return over the view. `before` and `after` are what moves of itself in each."""
        laid, covered = laid_over(later, warp)
        self._laid = _without_wobble(view, laid)
        self._small = at_width(view, _COMPARED_WIDTH), at_width(self._laid, _COMPARED_WIDTH)
        size = self._small[0].shape[1::-1]
        self._covered = resize(covered.astype(np.float32), *size) > 0.999
        self._differs = _differs(*self._small, self._covered)
        count, labels = cv2.connectedComponents(_grown(self._differs > 0).astype(np.uint8))
        motions = before, after.seen_through(warp)
        restless = [resize(each.restless.astype(np.float32), *size) > 0.1 for each in motions]
        self._moving, self._unexplained = restless[0] | restless[1], list[Array]()
        self.things = list[Thing]()
        """What was seen to move, so that it can be known again where it stands still."""
        for region in (labels == label for label in range(1, count)):
            core = region & (self._differs > 0)
            movers = [
                frame
                for frame, motion, unrest in zip(self._small, motions, restless, strict=True)
                if _has_moving_points(region, motion.points * size[0] / view.shape[1], motion.is_moving)
                or unrest[core].mean() >= _RESTLESS_SHARE
            ]
            self.things += [Thing(int(core.sum()), _colours(frame, core)) for frame in movers]
            if movers:
                self._moving |= region
            else:
                self._unexplained.append(core)

    def apart_from(self, things: Sequence[Thing], places: Sequence[Array]) -> Comparison:
        """Return the comparison that leaves out what moves, wherever these things are found, and these masks."""
        found = [core for core in self._unexplained if any(_is_among(things, each, core) for each in self._small)]
        moving = _grown(np.any([self._moving, *places, *map(_grown, found)], axis=0)) & self._covered
        if moving.sum() > _MOST_MOVING * self._covered.sum():
            moving[:] = False
        return Comparison(self._laid, self._covered, self._differs * ~moving, moving)


def named_things(opening: Pixels, boxes: Sequence[Box], size: tuple[int, int]) -> tuple[list[Thing], list[Array]]:
    """Return the things in these boxes of the opening view, and their masks. The boxes are for a frame of `size`."""
    small, masks = at_width(opening, _COMPARED_WIDTH), []
    for left, top, width, height in boxes:
        whole = np.zeros(size[::-1], np.float32)
        whole[top : top + height, left : left + width] = 1
        if whole.any():
            masks.append(resize(whole, *small.shape[1::-1]) > 0)
    return [Thing(int(mask.sum()), _colours(small, mask), is_boxed=True) for mask in masks], masks


def colour_overlap(first: Pixels, later: Pixels) -> float:
    """Return the overlap of two frames' colour histograms, from 0 to 1. It is high for any two views of one place."""
    return float(np.minimum(*(_colours(at_width(each, _COMPARED_WIDTH)) for each in (first, later))).sum())


def outlines_of(mask: Array) -> tuple[Outline, ...]:
    """Return the outline of each region of a mask that is large enough to see."""
    contours, _ = cv2.findContours(_grown(mask > 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = (
        cv2.approxPolyDP(each, 0.7, True) for each in contours if cv2.contourArea(each) > _LEAST_OUTLINED * mask.size
    )
    return tuple(tuple(map(tuple, ((each[:, 0] + 0.5) / mask.shape[::-1]).round(3).tolist())) for each in large)


def _without_wobble(view: Pixels, laid: Pixels) -> Pixels:
    """Return a frame with the small, smooth bends taken out that one homography leaves of parallax and of wobble."""
    height, width = view.shape[:2]
    ours, theirs = (
        cv2.cvtColor(resize(each, width // 2, max(height // 2, 32)), cv2.COLOR_RGB2GRAY) for each in (view, laid)
    )
    flow = 2 * cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST).calc(ours, theirs, np.empty(0, np.float32))
    is_small = (np.linalg.norm(flow, axis=2) <= _MOST_WOBBLE * width).astype(np.float32)[..., None]
    smooth = resize(cv2.GaussianBlur(flow * is_small, (0, 0), width / 100), width, height)
    grid = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    bent = cv2.remap(laid, grid + smooth, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return min(laid, bent, key=lambda each: float(np.sqrt(cv2.absdiff(each, view), dtype=np.float32).mean()))


def _differs(ours: Pixels, theirs: Pixels, covered: Array) -> Array:
    """Return for each pixel the share of the two frames that have a colour there which the other has not nearby."""
    if not covered.any():
        return np.zeros(covered.shape)
    first, later = (cv2.cvtColor(each.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) for each in (ours, theirs))
    later = later - np.median((later - first)[covered], axis=0)  # A change of exposure does not count as a change.
    kernel = np.ones((3, 3), np.uint8)  # An edge that is one pixel off does not count either.
    beyond = [
        np.maximum(one - cv2.dilate(other, kernel), cv2.erode(other, kernel) - one).clip(0)
        for one, other in ((first, later), (later, first))
    ]
    return np.asarray((np.linalg.norm(beyond, axis=3) > _COLOUR_TOLERANCE).mean(0) * covered)


def _has_moving_points(region: Array, points: Array, is_moving: Array) -> bool:
    x, y = np.floor(points).astype(int).T
    is_in = (x >= 0) & (x < region.shape[1]) & (y >= 0) & (y < region.shape[0])
    own = is_moving[is_in][region[y[is_in], x[is_in]]]
    return bool(own.sum() >= max(_LEAST_MOVING_POINTS, _MOVING_SHARE * len(own)))


def _is_among(things: Sequence[Thing], frame: Pixels, region: Array) -> bool:
    """Return whether a region looks like one of the things, and more like it than like its own surroundings."""
    area, colours = int(region.sum()), _colours(frame, region)
    around = _grown(_grown(_grown(region))) & ~_grown(region)
    blends_in = float(np.minimum(colours, _colours(frame, around)).sum())
    return blends_in < _MOST_BLENDING and any(
        each.likeness(area, colours) >= max(_LIKE_THE_THING, blends_in) for each in things
    )


def _colours(pixels: Pixels, mask: Array | None = None) -> Array:
    within = None if mask is None else mask.astype(np.uint8)
    counts = cv2.calcHist([pixels], [0, 1, 2], within, [_HISTOGRAM_BINS] * 3, [0, 256] * 3)
    return np.asarray(counts / max(counts.sum(), 1))


def _grown(mask: Array) -> Array:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)
