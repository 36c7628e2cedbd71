"""Checks that a rigid thing keeps its identity. A cup of the right colour may have become a ball, or a flat blob."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ..core import Colour
from ..media.images import Pixels, resize
from .align import Aligned
from .colours import Painted, PaintedThings, blobs, window_of
from .comparison import SceneComparison, beyond, square, union
from .layers import Layers, ThingKind
from .tone import UNCHANGED, Tone

_SIDE = 48
"""Outlines are compared on a canvas of this size, on which each covers the same area."""
_RADIUS = 9.0
_MIN_AREA = 220
"""The fewest pixels of a thing whose shape is checked. The shape of a smaller thing does not survive compression."""
_MAX_AREA_RATIO = 1.8
"""A patch with more than this many times a thing's area may be several things that touch."""
_MIN_IOU = 0.6
"""Two outlines with a lower intersection over union, however they are turned, belong to different things."""
_MIN_PRIMITIVE_IOU = 0.74
"""The same threshold for a ball or a box in full view, which has no other poses."""
_PRIMITIVE_FIT = 0.92
"""An outline that an ellipse, a box or a triangle fits better than this counts as that shape."""
_PRIMITIVE_MARGINS = np.array([0.07, 0.12, 0.07])
"""A thing has turned into such a shape only if the shape fits its true outline worse by this much.

The margin for a box is the widest, because a thing with corners looks boxy from some sides, such as a car from above.
"""
_SAME_SHAPE_IOU = 0.87
"""Outlines that overlap this much are of one shape, even if blur has rounded one of them."""
_FLAT_BALL_SHARE = 0.35
"""A round patch is flat if it has less than this share of its true shading. Only that tells a ball from a disc."""
_FLAT_SHARE = 0.08
"""Any patch is flat if it has less than this share of the shading that would survive in a brighter light."""
_BRIGHTER = 1.15
_MAX_FLAT_SHADING = 0.1
"""A flat thing also has less shading than this in absolute terms."""
_MIN_TRUE_SHADING = 0.06
_BINS = (8, 24, 24)
_UNCHANGED = 8
"""A patch that differs from the true frame by less than this on average, out of 255, is unchanged."""
_BOXY = 0.85
"""A thing that a box fits this well may turn one flat face to the camera."""
_OVERSATURATED = 1.25
"""In a frame that is this many times as saturated as the scenery, clipping takes much of a ball's shading."""
_SMALL_AREA = 1000
"""Blur rounds the outline of a thing that has fewer pixels than this."""
_SMALL_AREA_TOLERANCE = 0.04
"""The extra tolerance that the outline of such a small thing gets."""
_DISC_FIT = 0.955
"""An outline that an ellipse fits this well is a disc. Blur does not round any other thing as much."""
_MAX_SMALL_DISC_SHADING = 0.04
"""Blur may round a small thing that much. So a small disc must also have less shading than this."""
_THIN_SHARE = 0.22
"""A part that is thinner than this share of a thing's size, such as a handle, is not part of its body."""
_MAX_CONVEX_DENTS = 0.06
"""A body counts as convex if its dents have less than this share of its area."""
_MIN_DENTS = 0.055
"""A convex body has melted only if its dents have this share of its area."""
_MIN_SECOND_DENT = 0.012
_MIN_NEW_DENTS = 0.04
"""They must also exceed the dents of the true outline by this share."""
_MAX_DENTED_IOU = 0.82
_MIN_DENTED_AREA_SHARE = 0.8
"""A patch with less than this share of the thing's true area may owe its dents to something in front of it."""
_BARE = (0.5, 1.4, 14)
"""Bare scenery keeps between these two shares of its brightness, and is within the third value in Cr and Cb."""


@dataclass(frozen=True)
class Silhouette:
    """One patch that is cut out of a picture, as a mask and the pixels around it."""

    mask: Pixels
    pixels: Pixels

    @cached_property
    def area(self) -> int:
        """The number of pixels in the patch."""
        return cv2.countNonZero(self.mask)

    @cached_property
    def _contour(self) -> Pixels:
        contours, _ = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return max(contours, key=len)

    @cached_property
    def _solid(self) -> Pixels:
        """The mask with its holes filled, such as a car's windows."""
        return cv2.drawContours(np.zeros_like(self.mask), [self._contour], -1, [255], cv2.FILLED)

    @cached_property
    def _moments(self) -> dict[str, float]:
        return cv2.moments(self._solid, True)

    def _normalised(self, degrees: float) -> Pixels:
        """Return the outline centred on the canvas, scaled to the standard area, and rotated."""
        moments = self._moments
        centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
        warp = cv2.getRotationMatrix2D(centre, degrees, _RADIUS * np.sqrt(np.pi / moments["m00"]))
        warp[:, 2] += np.subtract((_SIDE - 1) / 2, centre)
        return np.asarray(cv2.warpAffine(self._solid, warp, (_SIDE, _SIDE)) > 127)

    @cached_property
    def _poses(self) -> Pixels:
        """The outline as it stands, with its long axis level, and then turned round. Each is mirrored too, as bits."""
        moments = self._moments
        heading = math.degrees(math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)
        upright, level = self._normalised(0), self._normalised(heading)
        poses = [pose[:, ::side] for pose in (upright, level, level[::-1, ::-1]) for side in (1, -1)]
        return np.packbits(np.reshape(poses, (len(poses), -1)), axis=1).view(np.uint64)

    def overlap(self, other: "Silhouette") -> float:
        """Return the best intersection over union of two outlines, as they stand or with their long axes aligned."""
        theirs = other._poses[[0, 0, 2, 2, 2, 2]]
        both, either = np.bitwise_count([self._poses & theirs, self._poses | theirs]).sum(2)
        return float((both / np.maximum(either, 1)).max())

    @cached_property
    def primitives(self) -> Pixels:
        """The fit of the best ellipse, box and triangle, each from 0 to 1."""
        mean = {name: value / self._moments["m00"] for name, value in self._moments.items()}
        across, down, slant = mean["mu20"] + 1 / 12, mean["mu02"] + 1 / 12, mean["mu11"]
        rows, columns = np.nonzero(self._solid > 0)
        x, y, spread = columns - mean["m10"], rows - mean["m01"], across * down - slant**2
        inside = np.count_nonzero((down * x - 2 * slant * y) * x + across * y * y <= 4 * spread)
        ellipse = inside / (len(rows) + 4 * math.pi * math.sqrt(spread) - inside)
        area, (width, height) = cv2.contourArea(self._contour), cv2.minAreaRect(self._contour)[1]
        triangle = cv2.minEnclosingTriangle(cv2.convexHull(self._contour).astype(np.float32))[0]
        return np.array([ellipse, area / max(width * height, 1), area / max(triangle, 1)])

    @cached_property
    def shading(self) -> float:
        """The relative variation of its brightness away from its rim. It is NaN if the patch is tiny."""
        inner = cv2.erode(self.mask, square(max(3, round(np.sqrt(self.area) / 4.5)) | 1)) > 0
        brightness = cv2.transform(self.pixels.astype(np.float32), np.ones((1, 3)))
        values = cv2.GaussianBlur(brightness, (0, 0), 1.0)[inner]
        if len(values) < 30:
            return np.nan
        low, high = np.sort(values)[[len(values) // 10, -len(values) // 10]]
        return float((high - low) / (high + low) * 2)

    def dents(self, is_open: Pixels) -> list[float]:
        """Return the dents in its body, as shares of its area and largest first. Only `is_open` pixels count."""
        side = round(_THIN_SHARE * np.sqrt(self.area)) | 1
        brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        # The hole in a handle must stay open, or the handle would be thick enough to pass for the body.
        body = cv2.morphologyEx(self.mask, cv2.MORPH_OPEN, brush, borderValue=[0])
        if not body.any():
            return [1.0]
        hull = cv2.fillConvexPoly(np.zeros_like(body), cv2.convexHull(cv2.findNonZero(body)), [255])
        gaps = cv2.morphologyEx(cv2.subtract(hull, self._solid), cv2.MORPH_OPEN, square(2))
        count, labels = cv2.connectedComponents(gaps)
        # The pixels next to the outline mix its colour with what lies behind it, so they say nothing.
        is_clear = cv2.dilate(self._solid, square(3)) == 0
        dents = (labels == label for label in range(1, count))
        open_dents = (dent for dent in dents if (dent & is_clear & is_open).sum() > 0.6 * (dent & is_clear).sum())
        return sorted((float(dent.sum() / self.area) for dent in open_dents), reverse=True)

    def _is_flat(self, true: "Silhouette", tone: Tone) -> bool:
        """Return whether it has lost the true thing's shading, by more than a frame of this tone would clip off."""
        if not (self.shading < _MAX_FLAT_SHADING and true.shading > _MIN_TRUE_SHADING) or true.primitives[1] >= _BOXY:
            return False
        if cv2.countNonZero(_closed_gaps(self.mask, 11)) > 1.1 * self.area:
            return False  # It has windows.
        if self.primitives[0] > _PRIMITIVE_FIT and tone.saturation < _OVERSATURATED:
            return self.shading < _FLAT_BALL_SHARE * Silhouette(true.mask, tone.clip(true.pixels)).shading
        left = Silhouette(true.mask, tone.clip(true.pixels, _BRIGHTER)).shading
        return left > _MIN_TRUE_SHADING and self.shading < _FLAT_SHARE * left

    def is_like(self, true: "Silhouette", *, is_whole: bool = False, tone: Tone = UNCHANGED) -> bool:
        """Return whether this can be the true thing in another pose. It may be partly hidden, unless it `is_whole`."""
        if self._is_flat(true, tone):
            return False
        tolerance = _SMALL_AREA_TOLERANCE if true.area < _SMALL_AREA and not is_whole else 0.0
        overlap, is_primitive = self.overlap(true) + 2 * tolerance, self.primitives > _PRIMITIVE_FIT + tolerance
        if (
            overlap < _SAME_SHAPE_IOU + 2 * tolerance
            and (is_primitive & (true.primitives < self.primitives - _PRIMITIVE_MARGINS)).any()
        ):
            return False
        return overlap >= (_MIN_PRIMITIVE_IOU if is_whole and true.primitives.max() > _PRIMITIVE_FIT else _MIN_IOU)


def changed_shapes(aligned: Aligned, painted: Painted, layers: Layers) -> Iterator[tuple[ThingKind, Pixels]]:
    """Yield each kind of rigid thing whose colour is found in another shape, with a mask at the working size."""
    smallest = _MIN_AREA * aligned.coarseness**1.5
    for paint in dict.fromkeys(kind.paint for kind in layers.kinds if kind.paint):
        sharing = [kind for kind in layers.kinds if kind.paint == paint]
        labels = tuple(label for kind in sharing for label in kind.labels)
        if any(kind.thing.is_jointed for kind in sharing) or not (true := _true_outlines(layers, paint, labels)):
            continue
        mask, changed = _closed_gaps(painted.mask(paint)), np.zeros(layers.segments.shape, np.uint8)
        for blob in blobs(mask, max(0.6 * min(each.area for each in true), smallest))[: 2 * len(labels)]:
            window = blob.window(4)
            shown = Silhouette(_largest(mask[window]), aligned.pixels[window])
            if not aligned.in_view[window].all():
                continue
            if max(cv2.mean(cv2.absdiff(shown.pixels, layers.pixels[window]), shown.mask)) < _UNCHANGED:
                continue  # It was cut out together with something that it touches, as it would be in the true frame.
            if not _is_disc(shown, true):
                if blob.area > _MAX_AREA_RATIO * max(each.area for each in true):
                    continue
                is_like = any(shown.is_like(each, tone=aligned.tone) for each in true)
                if is_like and not _has_melted(shown, window, true, sharing, layers):
                    continue
            # It may be a small part of another thing, such as the lamp of a traffic light.
            near = blob.window(20)
            others = PaintedThings(layers.pixels[near]).mask(paint)[~np.isin(layers.segments[near], labels)]
            if np.count_nonzero(others) < 0.4 * shown.area:
                changed[window] |= shown.mask
        if changed.any():
            yield sharing[0], cv2.resize(changed, layers.scenery.size, interpolation=cv2.INTER_NEAREST)


def other_pose(
    kind: ThingKind, comparison: SceneComparison, patches: Sequence[Pixels], *, may_travel: bool = False
) -> Pixels:
    """Return the places of a jointed thing that has left its true pose for another, or an empty mask."""
    counts = cv2.calcHist([comparison.true], [0, 1, 2], kind.mask, _BINS, [0, 256] * 3)
    palette = cv2.Mat((counts > 0.002 * kind.area).astype(np.float32), wrap_channels=False)  # type: ignore[no-untyped-call]
    is_own = cv2.calcBackProject([comparison.shown], [0, 1, 2], palette, [0, 256] * 3, 1) > 0
    was, now = comparison.foregrounds
    was = was & (kind.mask > 0) & (comparison.checked > 0)
    is_near = (cv2.dilate(kind.mask, square(round(1.2 * np.sqrt(kind.area)) | 1)) > 0) | may_travel
    own = [each for each in patches if is_near[each > 0].any() and (is_own | ~now)[each > 0].mean() > 0.6]
    places = union(kind.mask.shape, [kind.mask, *own])
    reach = cv2.dilate(places, square(15)) > 0
    kept, shown = ((now & each).sum() / max(was.sum(), 1) for each in (was, reach & is_own))
    return places if kept < 0.8 and 0.65 < shown < 1.8 else np.zeros_like(places)


def _is_disc(shown: Silhouette, true: Sequence[Silhouette]) -> bool:
    """Return whether a patch is a plain disc, and the thing is not round."""
    if shown.primitives[0] < _DISC_FIT or not (shown.area >= _SMALL_AREA or shown.shading < _MAX_SMALL_DISC_SHADING):
        return False
    return all(each.primitives[0] < shown.primitives[0] - _PRIMITIVE_MARGINS[0] for each in true)


def _has_melted(
    shown: Silhouette,
    window: tuple[slice, slice],
    true: Sequence[Silhouette],
    kinds: Sequence[ThingKind],
    layers: Layers,
) -> bool:
    """Return whether a convex thing shows bare scenery through dents on several sides.

    A convex body has a convex outline in every pose, so only something in front of it can explain a dent.
    """
    if any(kind.thing.roams for kind in kinds) or shown.area < _SMALL_AREA:
        return False
    is_smaller = shown.area < _MIN_DENTED_AREA_SHARE * max(each.area for each in true)
    if is_smaller or max(shown.overlap(each) for each in true) > _MAX_DENTED_IOU:
        return False
    backdrop = resize(layers.backdrop, *layers.pixels.shape[1::-1])[window]
    ours, theirs = (cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in (shown.pixels, backdrop))
    (darkest, lightest, tint), light = _BARE, (ours[..., 0] + 10.0) / (theirs[..., 0] + 10.0)
    dents = shown.dents((darkest < light) & (light < lightest) & (beyond(ours, theirs)[..., 1:].max(2) < tint))
    if len(dents) < 2 or sum(dents) < _MIN_DENTS or dents[1] < _MIN_SECOND_DENT:
        return False
    true_dents = max(_true_dents(layers, label) for kind in kinds for label in kind.labels)
    return true_dents < min(_MAX_CONVEX_DENTS, sum(dents) - _MIN_NEW_DENTS)


def _true_dents(layers: Layers, label: int) -> float:
    """Return the share of a thing's area that its dents have in the true frame, where no other thing hides it."""
    own = (layers.segments == label).view(np.uint8) * 255
    window = window_of(*cv2.boundingRect(own), margin=4)
    outline = Silhouette(_largest(own[window]), layers.pixels[window])
    return sum(outline.dents(layers.segments[window] == 0))


@lru_cache(maxsize=16)
def _true_outlines(layers: Layers, paint: Colour, labels: tuple[int, ...]) -> list[Silhouette]:
    """Cut things out of the true frame by their colour, in the same way as from a generated frame.

    A window may split a car in one frame and not in another, so such a thing is returned both in pieces and whole.
    """
    outlines = []
    for label in labels:
        own = (layers.segments == label).view(np.uint8)
        window = window_of(*cv2.boundingRect(own), margin=4)
        pixels = cv2.GaussianBlur(layers.pixels[window], (0, 0), 0.8)
        mask = cv2.bitwise_and(
            _closed_gaps(PaintedThings(pixels).mask(paint)), cv2.dilate(own[window] * 255, square(5))
        )
        count, pieces = cv2.connectedComponents(mask)
        masks = [(pieces == piece).view(np.uint8) * 255 for piece in range(1, count)]
        if count > 2 or cv2.countNonZero(_closed_gaps(mask, 11)) > 1.06 * cv2.countNonZero(mask):
            masks.append(_largest(_closed_gaps(mask, 11)))
        outlines += [Silhouette(each, pixels) for each in masks if cv2.countNonZero(each) >= _MIN_AREA]
    return outlines


def _closed_gaps(mask: Pixels, gap: int = 5) -> Pixels:
    closed, window = np.zeros_like(mask), window_of(*cv2.boundingRect(mask), margin=1)
    padded = cv2.copyMakeBorder(mask[window], gap, gap, gap, gap, cv2.BORDER_CONSTANT)
    closed[window] = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(gap))[gap:-gap, gap:-gap]
    return closed


def _largest(mask: Pixels) -> Pixels:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return (labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).view(np.uint8) * 255 if count > 2 else mask
