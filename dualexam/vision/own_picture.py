"""Reads a frame that should show a spec's own picture.

It finds the objects that the spec has boxed, says where and in what state each one is, and checks the rest of the frame
against the picture.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np
from pydantic import JsonValue
from scipy.spatial import cKDTree

from ..core import Image, View
from ..core.grade import FailureType, Finding, Outline
from ..core.probes import DEFORMED, ELSEWHERE, INTACT, MISSING, SEVERAL, Box, corners
from ..media.images import Pixels, decode, resize
from .align import Aligned
from .comparison import SceneComparison, beyond, exceeds, outlines_of, square, tiles_of, union
from .explanation import SMALLEST_FAULT, changed_patches, scenery_finding
from .identity import Silhouette
from .layers import Layers, scenery_of

_SIDE = 22
"""Frames are searched at a size that gives the smallest object about this many pixels a side."""
_MIN_AREA_RATIO = 0.22
"""The smallest area that an object may cover, as a multiple of its area in the picture."""
_MAX_AREA_RATIO = 4.0
"""The largest area that an object may cover, as a multiple of its area in the picture."""
_MIN_PIECE_SHARE = 0.05
"""A patch with less than this share of an object's area is a speck."""
NEW_PIXEL_DIFFERENCE = (22, 10, 10)
"""A pixel that is this far from the picture's, in Y, Cr or Cb, shows something that was not there."""
_MIN_FOREGROUND_DISTANCE = 45
"""A pixel in an object's box is background if it is within this distance of a colour around the box, out of 255."""
_MIN_ZONE_SHARE = 0.5
"""An object is in a zone if the zone holds this share of it, or if it covers this share of the zone."""
_BINS = (12, 32, 32)
_RANGES = [0, 256] * 3

_FAILURES: dict[str, tuple[FailureType, str]] = {
    MISSING: ("missing object", "is gone"),
    SEVERAL: ("added object", "shows more than once"),
    DEFORMED: ("identity", "has lost its shape"),
}
_SMALLEST_MARKER = 0.0012
_MIN_FOREIGN_DISTANCE = 70
"""The place that an object has left shows something new if its colour is this far from all around it, out of 255."""


@dataclass(frozen=True)
class Sighting:
    """What a frame shows of one object."""

    state: str
    """A zone's name, or `elsewhere`, `missing`, `several` or `deformed`."""
    place: str = ELSEWHERE
    """The zone in which the object lies, whatever its shape."""
    centre: tuple[float, float] | None = None
    mask: Pixels | None = None
    has_twin: bool = False
    """Whether a second one has its shape too. A trail or a smear in its colour is no twin."""


class _Cutout:
    """One object, cut out of the picture."""

    def __init__(self, picture: Pixels, box: Box) -> None:
        left, top, width, height = box
        self.mask = _foreground(picture, box)
        window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
        self.outline = Silhouette(self.mask[window], picture[window])
        self.centre, self.size = _centre(self.mask), float(np.sqrt(self.outline.area))
        inner = cv2.erode(self.mask, square(3))
        self.colours = picture[(inner if inner.any() else self.mask) > 0]

    @cached_property
    def _palette(self) -> cv2.Mat:
        """A lookup table of its colours, also in other light, a little paler or richer, or shifted in hue."""
        own = self.colours[:: max(1, len(self.colours) // 300)].astype(np.float32)
        top, white = own.max(1, keepdims=True), own.min(1, keepdims=True)
        purest = (own - white) * top / np.maximum(top - white, 1) * (top - white > 60) + own * (top - white <= 60)
        tints = [own + share * (top - own) for share in (0, 0.15, 0.3)] + [(own + purest) / 2, purest]
        hues = (np.roll(own, turn, 1) for turn in (1, -1))
        tints += [own + 0.22 * np.maximum(other - own, 0) for other in hues]
        lit = np.clip([tint * light for tint in tints for light in (0.75, 0.88, 1, 1.12)], 0, 255).astype(np.uint8)
        varied = cv2.cvtColor(lit, cv2.COLOR_RGB2YCrCb)
        counts = cv2.calcHist([varied], [0, 1, 2], None, _BINS, _RANGES)
        is_seen = np.pad(counts > 0.002 * counts.sum(), 1)
        for axis in range(3):
            is_seen = is_seen | np.roll(is_seen, 1, axis) | np.roll(is_seen, -1, axis)
        return cv2.Mat(is_seen[1:-1, 1:-1, 1:-1].astype(np.float32), wrap_channels=False)  # type: ignore[no-untyped-call]

    def has_colours(self, luma_chroma: Pixels) -> Pixels:
        """Return a mask that is 255 where a YCrCb picture has this object's colours."""
        return cv2.calcBackProject([luma_chroma], [0, 1, 2], self._palette, _RANGES, 255)

    def looks_like(self, other: "_Cutout") -> bool:
        """Return whether each of two objects mostly has the other's colours."""
        pairs = (self, other), (other, self)
        return all(
            one.has_colours(cv2.cvtColor(two.colours[None], cv2.COLOR_RGB2YCrCb)).mean() > 150 for one, two in pairs
        )

    def best_fit(self, weights: Pixels) -> Pixels:
        """Return its silhouette, at its true size, where it covers the greatest sum of these weights by pixel."""
        own = self.outline.mask
        rows, columns = own.shape
        left, top, width, height = cv2.boundingRect(weights)
        padded = cv2.copyMakeBorder(weights, rows, rows, columns, columns, cv2.BORDER_CONSTANT)
        around = padded[top : top + height + 2 * rows, left : left + width + 2 * columns]
        x, y = np.add(cv2.minMaxLoc(cv2.matchTemplate(around, own, cv2.TM_CCORR))[3], (left, top))
        fitted = np.zeros_like(padded)
        fitted[y : y + rows, x : x + columns] = own
        return fitted[rows:-rows, columns:-columns]

    def holds(self, mask: Pixels) -> bool:
        """Return whether one such object can cover nearly all of a mask."""
        return _count(mask & cv2.dilate(self.best_fit(mask), square(3))) > 0.9 * _count(mask)


class ObjectFinder:
    """Finds the objects of a view in frames. It prepares the objects and zones once."""

    def __init__(self, view: View) -> None:
        assert view.objects is not None
        whole, boxes = scenery_of(view.scenery, view.moving).pixels, view.objects.boxes
        smallest = min((np.sqrt(width * height) for _, _, width, height in boxes.values()), default=_SIDE)
        longest = max(whole.shape[:2])
        self._scale = float(np.clip(_SIDE / smallest, min(200 / longest, 1), min(900 / longest, 1)))
        self.size = round(whole.shape[1] * self._scale), round(whole.shape[0] * self._scale)
        picture = resize(whole, *self.size)
        self._true = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
        self.cutouts = {name: _Cutout(picture, self._scaled(box)) for name, box in boxes.items()}
        self.zones = {name: self._zone(zone) for name, zone in view.objects.zones.items()}
        shape = picture.shape[:2]
        self._first_places: Pixels = cv2.dilate(union(shape, (each.mask for each in self.cutouts.values())), square(5))
        self._may_hide = union(shape, self.zones.values())
        self.smallest_share = min([float((each.mask > 0).mean()) for each in self.cutouts.values()], default=1.0)
        self._groups: list[list[str]] = []
        for name, cutout in self.cutouts.items():
            alike = next((group for group in self._groups if cutout.looks_like(self.cutouts[group[0]])), None)
            alike.append(name) if alike else self._groups.append([name])

    def find(self, pixels: Pixels, in_view: Pixels, before: Mapping[str, Sighting] = {}) -> dict[str, Sighting]:
        """Find each object in an aligned frame of this finder's size.

        Objects that look alike are told apart by where they were `before`, or else by where they are in the picture.
        """
        shown = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)
        searched = (exceeds(beyond(shown, self._true), NEW_PIXEL_DIFFERENCE) | self._first_places) & (
            in_view.view(np.uint8) * 255
        )
        masks = [self.cutouts[group[0]].has_colours(shown) & searched for group in self._groups]
        may_hide = union(in_view.shape, [self._may_hide, ~in_view * np.uint8(255), *masks])
        found: dict[str, Sighting] = {}
        for group, mask in zip(self._groups, masks, strict=True):
            last = {name: (name in before and before[name].centre) or self.cutouts[name].centre for name in group}
            found |= self._assign_names(list(self._instances(group, mask, pixels, may_hide)), last)
        return {name: found[name] for name in self.cutouts}

    def _instances(self, group: Sequence[str], mask: Pixels, pixels: Pixels, may_hide: Pixels) -> Iterator[Sighting]:
        cutouts = [self.cutouts[name] for name in group]
        first = min(cutouts, key=lambda each: each.size)
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(3 if first.size > 9 else 2))
        # A thin thing in front, such as a ladder, cuts an object into pieces.
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(round(first.size / 5) | 1))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        by_size = sorted(range(1, count), key=lambda label: -stats[label, cv2.CC_STAT_AREA])[: len(group) + 3]
        for rank, label in enumerate(by_size):
            left, top, width, height, area = stats[label]
            share = area / first.outline.area
            if share < (_MIN_PIECE_SHARE if rank < len(group) else _MIN_AREA_RATIO):
                break
            own, window = (labels == label).view(np.uint8) * 255, np.s_[top : top + height, left : left + width]
            shown = Silhouette(own[window], pixels[window])
            if any(
                _MIN_AREA_RATIO <= area / each.outline.area <= _MAX_AREA_RATIO
                and shown.is_like(each.outline, is_whole=True)
                for each in cutouts
            ) or (share < 1.1 and self._is_partly_hidden(first, own, may_hide)):
                yield self._sighting(own)
            elif 1.3 < share < len(group) + 3 and (pieces := _pieces(first, own)):
                yield from map(self._sighting, pieces)
            else:
                yield replace(self._sighting(own), state=DEFORMED)

    def _is_partly_hidden(self, cutout: _Cutout, mask: Pixels, may_hide: Pixels) -> bool:
        """Return whether a patch is what shows of an object that a zone, another object or the frame's edge hides."""
        near = cv2.dilate(mask, square(round(2 * cutout.size) | 1))
        fitted = cutout.best_fit(mask // 2 + (may_hide & near & ~mask) // 4)
        fits = _count(mask & cv2.dilate(fitted, square(3))) > 0.9 * _count(mask)
        unexplained = cv2.subtract(fitted, cv2.dilate(cv2.bitwise_or(may_hide, mask), square(3)))
        return fits and _count(unexplained) < 0.15 * cutout.outline.area

    def _sighting(self, mask: Pixels) -> Sighting:
        shares = {
            name: _count(mask & zone) / max(min(_count(mask), _count(zone)), 1) for name, zone in self.zones.items()
        }
        place = max(shares, key=shares.__getitem__, default=ELSEWHERE)
        place = place if shares.get(place, 0) >= _MIN_ZONE_SHARE else ELSEWHERE
        return Sighting(place, place, _centre(mask), mask)

    def _assign_names(self, instances: list[Sighting], last: Mapping[str, tuple[float, float]]) -> dict[str, Sighting]:
        """Give each name its nearest instance, whole ones first. One that is left over duplicates the nearest."""
        pairs = sorted(
            ((each.state == DEFORMED, float(np.hypot(*np.subtract(each.centre or centre, centre)))), name, number)
            for name, centre in last.items()
            for number, each in enumerate(instances)
        )
        taken: dict[str, int] = {}
        for _, name, number in pairs:
            if name not in taken and number not in taken.values():
                taken[name] = number
        found = {name: instances[taken[name]] if name in taken else Sighting(MISSING) for name in last}
        for number in set(range(len(instances))) - set(taken.values()):
            name = next(name for _, name, other in pairs if other == number)
            both = np.maximum(found[name].mask, instances[number].mask)  # type: ignore[arg-type]
            if found[name].state != SEVERAL and self.cutouts[name].holds(both):
                found[name] = self._sighting(both)  # Something in front has cut it in two.
                continue
            has_twin = found[name].has_twin or instances[number].state != DEFORMED
            found[name] = replace(found[name], state=SEVERAL, mask=both, has_twin=has_twin)
        return found

    def _scaled(self, box: Box) -> Box:
        left, top, width, height = (round(side * self._scale) for side in box)
        return left, top, max(width, 2), max(height, 2)

    def _zone(self, zone: Box | Image) -> Pixels:
        if isinstance(zone, Image):
            return cv2.inRange(
                cv2.cvtColor(resize(decode(zone), *self.size), cv2.COLOR_RGB2GRAY), np.array([128]), np.array([255])
            )
        return cv2.fillConvexPoly(np.zeros(self.size[::-1], np.uint8), np.array(corners(self._scaled(zone))), [255])


@lru_cache(maxsize=8)
def finder_of(view: View) -> ObjectFinder:
    """Return the finder for a view's objects, from a cache."""
    return ObjectFinder(view)


def colour_distances(colours: Pixels, others: Pixels) -> Pixels:
    """Return how far each colour is from the nearest of the others, in the channel in which they differ most."""
    return np.asarray(cKDTree(others).query(colours, p=np.inf)[0])


def read_objects(
    aligned: Aligned, layers: Layers, found: Mapping[str, Sighting]
) -> tuple[dict[str, JsonValue], list[Finding]]:
    """Return the facts of a frame whose objects have been found, and all that is wrong in it."""
    finder, size = finder_of(layers.view), layers.scenery.size
    starts = {name: _resized(each.mask, size) for name, each in finder.cutouts.items()}
    masks = {name: _resized(each.mask, size) for name, each in found.items() if each.mask is not None}
    taken = cv2.dilate(union(size[::-1], masks.values()), square(7))
    comparison = SceneComparison(aligned, layers, taken)
    # If the objects are smaller than the smallest fault, the markers that they must reach may be too.
    smallest = float(np.clip(finder.smallest_share, _SMALLEST_MARKER, SMALLEST_FAULT))
    patches = changed_patches(comparison, aligned, layers, smallest)
    real = (each for each in patches if not any(_is_reflection(each, own, aligned, layers) for own in masks.values()))
    scenery = [*(scenery_finding(comparison, patch) for patch in real), *_left_behind(starts, taken, aligned)]
    findings = [each.model_copy(update={"paths": (INTACT,)}) for each in scenery]
    for name, each in found.items():
        if each.state in _FAILURES:
            (failure, note), regions = _FAILURES[each.state], outlines_of((starts | masks)[name])
            paths = (f"objects.{name}",)
            findings.append(Finding(type=failure, note=f"the {name} {note}", regions=regions, paths=paths))
    return {INTACT: not scenery, **{f"objects.{name}": each.state for name, each in found.items()}}, findings


def outlines_in(found: Mapping[str, Sighting]) -> dict[str, tuple[Outline, ...]]:
    """Return the outline of each object that was found."""
    return {name: outlines_of(each.mask) for name, each in found.items() if each.mask is not None}


def _foreground(picture: Pixels, box: Box) -> Pixels:
    """Cut the object out of its box by GrabCut. If nothing in the box stands out, the object is the whole box."""
    left, top, width, height = box
    margin = max(4, min(width, height) // 3)
    x, y = max(left - margin, 0), max(top - margin, 0)
    window, own = (
        np.s_[y : top + height + margin, x : left + width + margin],
        np.s_[top : top + height, left : left + width],
    )
    mask = np.zeros(picture.shape[:2], np.uint8)
    mask[own] = cv2.GC_PR_FGD
    labels = mask[window].copy()
    if (labels == cv2.GC_BGD).sum() >= 10 and width * height >= 10:
        cv2.setRNGSeed(0)
        cv2.grabCut(
            picture[window].copy(), labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK
        )
    is_object = labels == cv2.GC_PR_FGD
    # GrabCut leaves the corners of a small box to the object, although they have the colours around it.
    around, inside = picture[window][labels == cv2.GC_BGD].astype(np.int16), picture[window][is_object]
    if len(around) and len(inside):
        is_own = colour_distances(inside, around[:: len(around) // 150 + 1]) > _MIN_FOREGROUND_DISTANCE
        is_object[is_object] = is_own | (is_own.mean() < 0.5)
    if is_object.sum() >= 0.2 * width * height:
        contours, _ = cv2.findContours(is_object.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        mask[window] = cv2.drawContours(np.zeros_like(labels), contours, -1, [cv2.GC_PR_FGD], cv2.FILLED)
    return np.where(mask == cv2.GC_PR_FGD, np.uint8(255), np.uint8(0))


def _pieces(cutout: _Cutout, mask: Pixels) -> list[Pixels]:
    """Split a patch into whole objects that touch, or return nothing if it is not made of them."""
    pieces, rest = list[Pixels](), mask
    while _count(rest) > 0.25 * cutout.outline.area and len(pieces) < 8:
        fitted = cutout.best_fit(rest // 2 + mask // 4)
        if _count(fitted & mask) < 0.85 * cutout.outline.area or _count(fitted & rest) < 0.15 * cutout.outline.area:
            return []
        pieces.append(fitted & mask)
        rest = cv2.subtract(rest, cv2.dilate(fitted, square(3)))
    return pieces if len(pieces) > 1 else []


def _centre(mask: Pixels) -> tuple[float, float]:
    moments = cv2.moments(mask, True)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def _count(mask: Pixels) -> int:
    return cv2.countNonZero(mask)


def _is_reflection(patch: Pixels, own: Pixels, aligned: Aligned, layers: Layers) -> bool:
    """Return whether a patch is an object's reflection: near it, not much larger, and only tinted with its colour."""
    area = cv2.countNonZero(own)
    if not area or cv2.countNonZero(patch) > 1.5 * area:
        return False
    if np.hypot(*(np.mean(np.nonzero(patch), axis=1) - np.mean(np.nonzero(own), axis=1))) > 4 * np.sqrt(area):
        return False
    true = np.array(cv2.mean(layers.true, patch))
    tint, whole = cv2.mean(aligned.small, patch) - true, cv2.mean(aligned.small, own) - true
    share = tint @ whole / max(whole @ whole, 1)
    return bool(0 < share < 0.4 and np.linalg.norm(tint - share * whole) < 0.6 * np.linalg.norm(tint))


def _left_behind(starts: Mapping[str, Pixels], taken: Pixels, aligned: Aligned) -> Iterator[Finding]:
    """Yield a finding for each new thing that lies where an object started.

    Nothing is known of what lies under an object, but it cannot be another thing of nearly the same size.
    """
    for name, start in starts.items():
        ring = cv2.subtract(cv2.dilate(start, square(13)), cv2.dilate(start, square(5)))
        around = aligned.scenery.small[ring > 0]
        is_bare = (start > 0) & (taken == 0) & aligned.small_in_view
        if is_bare.sum() < 0.6 * cv2.countNonZero(start) or not len(around):
            continue
        shown = aligned.small[is_bare]
        apart = colour_distances(shown[:: len(shown) // 100 + 1], around[:: len(around) // 200 + 1])
        if (apart > _MIN_FOREIGN_DISTANCE).mean() > 0.7:
            note = f"something new lies where the {name} was"
            yield Finding(type="added object", note=note, regions=outlines_of(start), tiles=tiles_of(start))


def _resized(mask: Pixels, size: tuple[int, int]) -> Pixels:
    return cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST)
