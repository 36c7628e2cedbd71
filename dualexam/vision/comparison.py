"""Finds the parts of an aligned frame that the true scene does not explain.

The frame is compared with the true frame, after wobble, parallax and uneven light are undone. A small convolutional
network then marks what has been added, removed or redrawn. It ignores noise, shadows, and things in other poses. It
sees the differences between the two pictures, but says only where the scene has changed: similarity is never used as a
score. `training/changes` trains its weights.
"""

import threading
from collections.abc import Iterable
from functools import cache, cached_property, reduce
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core import View
from ..core.grade import Outline
from ..media.images import Pixels
from .align import Aligned, shrink
from .layers import Layers

CELL = 4
"""The network gives one value for each square of this many pixels a side, at the working size."""
_RIM = 11
"""Parallax may cut this much off the side of a frame that has moved, in pixels at the working size."""
_MAX_LOCAL_SHIFT = np.array([30, 10, 10])
"""The amount that light and colour may drift in one part of the frame against the rest, in Y, Cr and Cb."""
_CHANNEL_SCALES = np.array([1 / 40, 1 / 20, 1 / 20], np.float32)
_SEARCH_CELLS = (7, 5)
"""The number of cells, across and down, within which a thing in another pose is looked for."""
_CHANNEL_WEIGHTS = np.diag([0.6, 1, 1])
"""The weights of a difference in Y, Cr and Cb in that search."""
_STANDS_OUT = (22, 8, 8)
"""A pixel that is this far from the backdrop, in Y, Cr or Cb, shows something in front of it."""
_SAME_COLOUR = (6, 4, 4)
_MIN_PLAIN_SHARE, _MIN_OPENING = 0.7, 0.12
"""A patch continues the scenery if one colour covers these shares of it, and of a ring around it."""
_NOTICEABLE = (12, 6, 6)
"""A smaller difference in Y, Cr and Cb shows nothing that the network would mark."""
_network_lock = threading.Lock()

TILES = (8, 6)
"""The columns and rows of the grid by which added objects and changed scenery are counted."""


class _FlowSearch(NamedTuple):
    """How the flow between two frames is searched for."""

    patch: int
    """The side of the patches that move as one, in pixels at half the working size."""
    halvings: int
    reach: int
    """The distance that wobble and parallax may move a part of the scene, in pixels at the working size."""


_IN_DEPTH = _FlowSearch(patch=8, halvings=2, reach=14)
"""The search in a 3D scene, where parallax moves thin things in front far across what lies behind them."""
_ON_A_SCREEN = _FlowSearch(patch=8, halvings=1, reach=6)
"""The search on a screen, which may wobble but has no parallax."""
_IN_OWN_PICTURE = _FlowSearch(patch=12, halvings=1, reach=9)
"""The search in a spec's own picture, where a small marker that has moved must not be moved back."""


def square(side: int) -> Pixels:
    """Return a square kernel for erosion and dilation."""
    return np.ones((side, side), np.uint8)


def union(shape: tuple[int, ...], masks: Iterable[Pixels]) -> Pixels:
    """Return the union of any number of masks of this shape."""
    return reduce(np.maximum, masks, np.zeros(shape, np.uint8))


class SceneComparison:
    """A frame beside the true frame and its backdrop, in YCrCb and at the working size. Masks are 0 or 255."""

    def __init__(self, aligned: Aligned, layers: Layers, skipped: Pixels | None = None) -> None:
        """Prepare the comparison. `skipped` masks parts to ignore, besides those that the view leaves to its probes."""
        self._layers = layers
        unchecked = layers.unchecked if skipped is None else cv2.bitwise_or(layers.unchecked, skipped)
        self.comparable = _comparable(aligned)
        self.checked: Pixels = cv2.subtract(self.comparable, unchecked)
        self.true, self.backdrop = (_luma_chroma(aligned.tone.clip(each)) for each in (layers.true, layers.backdrop))
        self.shown = self.true.copy()
        cv2.copyTo(_luma_chroma(aligned.small), self.checked, self.shown)
        self._flowed = _flowed(self.shown, self.true, _search_in(layers.view))
        shift = self._local_shift()
        self.shown, self._flowed = (cv2.add(each, shift, dtype=cv2.CV_8U) for each in (self.shown, self._flowed))

    @cached_property
    def change(self) -> Pixels:
        """The network's confidence that each cell shows a change, from 0 to 1."""
        planes = self._planes()
        rows, columns = (side // 2 for side in planes[0].shape)
        # Pad to a multiple of 8, because the network halves its input three times.
        padded = np.zeros((len(planes), 2 * rows + -2 * rows % 8, 2 * columns + -2 * columns % 8), np.float32)
        np.stack(planes, out=padded[:, : 2 * rows, : 2 * columns])
        with _network_lock:
            _network().setInput(padded[None])
            confidence = _network().forward()[0, 0, :rows, :columns]
        return np.asarray(confidence * (self.checked[CELL // 2 :: CELL, CELL // 2 :: CELL] > 0))

    @cached_property
    def foregrounds(self) -> tuple[Pixels, Pixels]:
        """Boolean masks of what stands in front of the backdrop, in the true frame and in the frame that is shown."""
        true, shown = (exceeds(beyond(each, self.backdrop), _STANDS_OUT) > 0 for each in (self.true, self.shown))
        return true, shown

    def features(self) -> Pixels:
        """Return the network's input: planes at half the working size."""
        return np.stack(self._planes())

    def _planes(self) -> list[Pixels]:
        layers = self._layers
        shown, flowed, true, backdrop = map(_halved, (self.shown, self._flowed, self.true, self.backdrop))
        is_static = (self.checked & ~layers.is_thing & ~layers.free)[::6, ::6] > 0
        apart = cv2.absdiff(self._flowed, self.true)[::6, ::6][is_static]
        noise = np.quantile(apart, 0.7, axis=0) if len(apart) else np.zeros(3)
        excess = cv2.min(*(beyond(self._flowed, each) for each in (self.true, self.backdrop)))
        colours = [flowed - true, shown - true, backdrop - true, (shown - 128) / 2, _halved(excess)]
        planes = [
            plane * scale for each in colours for plane, scale in zip(cv2.split(each), _CHANNEL_SCALES, strict=True)
        ]
        planes += [_halved(_detail(each)) / 16 for each in (self._flowed, self.true)]
        planes += [_halved(mask) / 255 for mask in (layers.is_thing, layers.free)]
        planes += [cv2.resize(each, planes[0].shape[::-1]) / np.float32(12) for each in _misfits(self.shown, self.true)]
        planes.append(1 - cv2.blur(_halved(self.comparable), (25, 25), borderType=cv2.BORDER_CONSTANT) / 255)
        levels = noise[0] / 10, noise[1:].mean() / 5, float(layers.reference.backdrop is not None)
        return [*planes, *(np.full_like(planes[0], level) for level in levels)]

    def largest_difference(self, ignored: Pixels) -> float:
        """Return the share of the frame in the largest patch that differs at all, outside the `ignored` mask.

        No change can be larger. This takes a small part of the network's time.
        """
        apart = cv2.max(beyond(self._flowed, self.true), beyond(self.true, self._flowed))
        differs = cv2.subtract(exceeds(apart, _NOTICEABLE), ignored)
        cells = cv2.morphologyEx(cv2.dilate(differs, square(CELL))[::CELL, ::CELL], cv2.MORPH_CLOSE, square(3))
        areas = cv2.connectedComponentsWithStats(cells)[2][1:, cv2.CC_STAT_AREA]
        return float(areas.max(initial=0) / cells.size)

    def shows_backdrop(self, patch: Pixels) -> bool:
        """Return whether the frame shows bare scenery in most of a patch, lit or in shadow."""
        _, across, down = cv2.split(beyond(self.shown, self.backdrop))
        ratio = (self.shown[..., 0] + 10.0) / (self.backdrop[..., 0] + 10.0)
        return bool(((across < 6) & (down < 6) & (ratio > 0.55) & (ratio < 1.25))[patch > 0].mean() > 0.7)

    def is_outlined_in_frame(self, patch: Pixels) -> bool:
        """Return whether a patch has a sharper edge in the frame than in the true frame, as an added thing does."""
        rim = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, square(5))
        edges = (cv2.morphologyEx(each, cv2.MORPH_GRADIENT, square(5)) for each in (self.shown, self.true))
        shown, true = (sum(cv2.mean(each, rim)) for each in edges)
        return bool(shown > 1.1 * true)

    def continues_scenery(self, patch: Pixels) -> bool:
        """Return whether a patch is plain, in the colour of the scenery beside it, as where a wall has become floor."""
        colour = np.full_like(self.shown, np.median(self.shown[patch > 0], axis=0))
        is_alike = exceeds(cv2.absdiff(self.shown, colour), _SAME_COLOUR) == 0
        ring = cv2.dilate(patch, square(13)) > cv2.dilate(patch, square(7))
        return bool(is_alike[patch > 0].mean() > _MIN_PLAIN_SHARE and is_alike[ring].sum() > _MIN_OPENING * ring.sum())

    def _local_shift(self) -> Pixels:
        """Return what to add to the frame to undo smooth colour drift, from the median over a wide window."""
        apart = cv2.subtract(self.true[4::8, 4::8], self._flowed[4::8, 4::8], dtype=cv2.CV_16S)
        limited = (np.clip(apart, -_MAX_LOCAL_SHIFT, _MAX_LOCAL_SHIFT) + 128).astype(np.uint8)
        smooth = cv2.medianBlur(cv2.copyMakeBorder(limited, 8, 8, 8, 8, cv2.BORDER_REFLECT), 17)[8:-8, 8:-8]
        return cv2.resize(cv2.blur(smooth, (3, 3)).astype(np.int16) - 128, self.checked.shape[::-1])


def remapped(pixels: Pixels, moves: Pixels) -> Pixels:
    """Return a picture in which each pixel is taken from the offset, across and down, that `moves` gives for it."""
    rows, columns = (np.arange(side, dtype=np.float32) for side in moves.shape[:2])
    across, down = cv2.extractChannel(moves, 0) + columns, cv2.extractChannel(moves, 1) + rows[:, None]
    return cv2.remap(pixels, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def beyond(picture: Pixels, other: Pixels) -> Pixels:
    """Return how far each pixel lies outside the range of the other picture's pixels around it."""
    return cv2.max(
        cv2.subtract(picture, cv2.dilate(other, square(3))), cv2.subtract(cv2.erode(other, square(3)), picture)
    )


def exceeds(difference: Pixels, limits: float | tuple[float, float, float]) -> Pixels:
    """Return a mask that is 255 where any channel of a difference is over its limit."""
    return cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, limits, float)))


def outlines_of(mask: Pixels) -> tuple[Outline, ...]:
    """Return simple polygons around the largest patches of a mask."""
    contours, _ = cv2.findContours(
        cv2.dilate(mask, np.ones((5, 5), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    height, width = mask.shape
    polygons = (cv2.approxPolyDP(each, 1.5, True)[:, 0] for each in sorted(contours, key=cv2.contourArea)[:-9:-1])
    return tuple(
        tuple((round((x + 0.5) / width, 3), round((y + 0.5) / height, 3)) for x, y in polygon.tolist())
        for polygon in polygons
    )


def tiles_of(mask: Pixels) -> tuple[int, ...]:
    """Return the tiles of the grid that a mask touches."""
    rows, columns = np.nonzero(mask)
    across, down = TILES
    return tuple(np.unique(rows * down // mask.shape[0] * across + columns * across // mask.shape[1]).tolist())


@cache
def _network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(files(__package__).joinpath("changes.onnx").read_bytes(), np.uint8))


def _comparable(aligned: Aligned) -> Pixels:
    """Return the part of the scenery that the frame shows, without the rim where parallax may have cut it off."""
    mask = cv2.erode(aligned.small_in_view.view(np.uint8) * 255, square(7), borderValue=0)
    left, top, right, bottom = aligned.placement.picture
    beyond = np.array([[(-0.005, 0.5), (1.005, 0.5), (0.5, -0.005), (0.5, 1.005)]])
    sides: tuple[Any, ...] = (np.s_[:, :_RIM], np.s_[:, -_RIM:], np.s_[:_RIM], np.s_[-_RIM:])
    for side, (x, y) in zip(sides, cv2.perspectiveTransform(beyond, aligned.placement.warp)[0], strict=True):
        if left < x < right and top < y < bottom:
            mask[side] = 0
    return mask


def _search_in(view: View) -> _FlowSearch:
    if view.objects:
        return _IN_OWN_PICTURE
    return _IN_DEPTH if view.is_bare else _ON_A_SCREEN


def _flowed(shown: Pixels, true: Pixels, search: _FlowSearch) -> Pixels:
    """Return the frame with its wobble and parallax undone, by dense optical flow."""
    height, width = true.shape[:2]
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(0)
    finder.setCoarsestScale(search.halvings)
    finder.setPatchSize(search.patch)
    finder.setPatchStride(search.patch // 2)
    finder.setGradientDescentIterations(8)
    halves = [cv2.resize(cv2.extractChannel(each, 0), (width // 2, height // 2)) for each in (true, shown)]
    flow = np.clip(2 * finder.calc(halves[0], halves[1], np.empty(0))[2::4, 2::4], -search.reach, search.reach)
    return remapped(shown, cv2.resize(cv2.medianBlur(flow, 3), (width, height)))


def _misfits(shown: Pixels, true: Pixels) -> tuple[Pixels, Pixels]:
    """Return, for each cell of either picture, how much it differs from its best match nearby in the other."""
    ours, theirs = (shrink(each, each.shape[1] // CELL, each.shape[0] // CELL) for each in (shown, true))
    (height, width), (across, down) = ours.shape[:2], _SEARCH_CELLS
    # Both get rows of one length, so that each shift is a plain slice. The rim of one cell is there for the blur.
    ours = cv2.copyMakeBorder(ours, 1, 1, 1, 2 * across + 1, cv2.BORDER_REFLECT_101)
    theirs = cv2.copyMakeBorder(theirs, down + 1, down + 2, across + 1, across + 1, cv2.BORDER_REPLICATE)
    length, size = ours.shape[1], ours.shape[0] * ours.shape[1]
    is_rim = np.pad(np.zeros((height, width), np.uint8), ((1, 1), (1, 2 * across + 1)), constant_values=255).ravel()
    owns = [np.tile(each.ravel(), (2 * across + 1, 1)) for each in cv2.split(cv2.transform(ours, _CHANNEL_WEIGHTS))]
    others = [sliding_window_view(each.ravel(), size) for each in cv2.split(cv2.transform(theirs, _CHANNEL_WEIGHTS))]
    forward, backward = np.full(size, 255, np.uint8), np.full(theirs.shape[0] * length, 255, np.uint8)
    for start in range(0, (2 * down + 1) * length, length):
        shifts = slice(start, start + 2 * across + 1)
        apart = reduce(
            cv2.add, (cv2.absdiff(own, other[shifts].copy()) for own, other in zip(owns, others, strict=True))
        )
        misfits = np.maximum(cv2.blur(apart.reshape(-1, length), (3, 3)).reshape(-1, size), is_rim)
        np.minimum(forward, misfits.min(0), out=forward)
        for shift, misfit in enumerate(misfits, start):
            np.minimum(window := backward[shift : shift + size], misfit, out=window)
    forward, backward = forward.reshape(-1, length)[1:, 1:], backward.reshape(-1, length)[down + 1 :, across + 1 :]
    return forward[:height, :width], backward[:height, :width]


def _luma_chroma(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)


def _halved(picture: Pixels) -> Pixels:
    return cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2)).astype(np.float32)


def _detail(picture: Pixels) -> Pixels:
    luma = cv2.extractChannel(picture, 0)
    return cv2.absdiff(luma, cv2.blur(luma, (5, 5)))
