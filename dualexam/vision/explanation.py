"""Explains every part of a frame as scenery, as a thing that belongs there, or as a fault."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

import cv2
import numpy as np

from ..core import Colour, Count, View, Zones
from ..core.grade import FailureType, Finding
from ..core.probes import corners
from ..media.images import Pixels, resize
from .align import Aligned, Scenery, relief
from .colours import Painted, filled
from .comparison import CELL, SceneComparison, outlines_of, square, tiles_of, union
from .identity import changed_shapes, other_pose
from .layers import Layers, ThingKind
from .objects import MAX_AREA_RATIO, MIN_AREA_RATIO

SMALLEST_FAULT = 0.003
"""Anything added, removed or redrawn must be found if it covers at least this share of the frame."""
_CONFIDENT_SHARE = 0.55
"""The network is confident about roughly this share of a changed patch."""
_CONFIDENT = 0.88
"""The size of a patch counts only the cells in which the network's confidence is above this."""
_LIKELY = 0.4
"""A patch extends over the cells in which the network's confidence is above this."""
_CONFIDENT_ON_A_SCREEN, _CONFIDENT_IN_OWN_PICTURE = 0.7, 0.5
"""The confidence needed where nothing that is compared changes its pose."""
_MAX_ADDED_OBJECT = 0.1
"""A patch that covers this share of the frame or more is changed scenery, and not an added object."""
_LOST_SHARE = 0.4
"""A thing is gone, or has become something else, if more than this share of it has changed."""
_DOUBTFUL_WEIGHT = 0.25
"""The weight of a change where a mover stood, near a pointer, and at the rim, which the camera may have uncovered."""
_ROAMING_PIXELS = 21
"""The side of the square in which a pointer may lie, in pixels at the working size."""
_MIN_SURPLUS_SHARE = 0.6
"""A new patch of a colour is added, and not a thing that has moved, if the colour gains this share of its area."""
_MIN_GROWTH = 0.4
"""If the patch touches a thing of that colour, the colour must also cover this share more than it should."""
_MIN_FREE_FAULT = 0.025
"""In a free region, only a patch of this share of the frame is a fault."""
_MIN_STRAY_TINT = 30
"""A stray patch of a probe's colour differs from the true frame by this much on average, in Cr or Cb."""
_GLANCE = (80, 45)
"""The size at which a frame that has looked away is checked."""
_MIN_VIEW_CONTRAST = 2.0
_MIN_VIEW_SMOOTHNESS = 0.45
"""In a view of anything, neighbouring pixels correlate more than this."""
_MAX_VIEW_LIKENESS = 0.8
"""A frame whose edges correlate more than this with the scenery's is the scenery in disguise."""
_WATERMARK = (0.17, 0.09)
"""Services stamp their mark within this width and height of a corner, as shares of the frame."""


def findings_in(
    aligned: Aligned,
    painted: Painted,
    layers: Layers,
    is_misread: Callable[[Colour], bool],
    moving: Collection[str] = (),
) -> list[Finding]:
    """Return what a frame shows wrongly besides its facts: lost identities, added objects and changed scenery.

    `is_misread` says whether a fact about a colour is wrong, so that a patch of it has been counted already.
    Nothing is reported of the things that `moving` names, since they may be anywhere on their way.
    """
    comparison = SceneComparison(aligned, layers)
    found = {
        kind.thing.name: _thing_finding(kind, "identity", mask, layers)
        for kind, mask in changed_shapes(aligned, painted, layers)
    }
    smallest = SMALLEST_FAULT * aligned.coarseness
    read = cache(lambda: union(layers.is_thing.shape, _read_by_probes(painted, layers, is_misread)))
    if patches := changed_patches(comparison, aligned, layers, smallest):
        poses = (other_pose(kind, comparison, patches) for kind in layers.kinds if kind.thing.is_mover)
        excused = union(layers.is_thing.shape, [read(), *poses])
        patches = changed_patches(comparison, aligned, layers, smallest, excused)
    known, strays = union(layers.is_thing.shape, patches), _stray_paint(comparison, painted, layers, smallest)
    patches += [each for each in strays if not (each & (known | read())).any() and not _is_watermark(each, aligned)]
    changed = union(layers.is_thing.shape, patches)
    least = _CONFIDENT_SHARE * smallest * changed.size
    counted = np.zeros_like(changed)
    for kind in layers.kinds:
        is_checked = (kind.thing.is_jointed or kind.paint is None) and kind.area >= least and patches
        if is_checked and _count(lost := changed & kind.mask) > _LOST_SHARE * kind.area:
            # What has been drawn beside its true place may be what it has turned into.
            beside = union(changed.shape, (patch for patch in patches if (patch & kind.mask).any()))
            is_replaced = _count(cv2.subtract(beside, cv2.dilate(kind.mask, square(2 * CELL + 1)))) > 0.15 * kind.area
            is_gone = comparison.shows_backdrop(lost) and not is_replaced
            found[kind.thing.name] = _thing_finding(
                kind, "missing object" if is_gone else "identity", kind.mask, layers
            )
        if kind.thing.name in found:
            counted = np.maximum(counted, cv2.dilate(kind.mask, square(2 * CELL + 1)))
    rests = [patch & ~counted for patch in patches]
    of_things = [finding for name, finding in found.items() if name not in moving]
    return [*of_things, *(scenery_finding(comparison, rest) for rest in rests if _count(rest) >= least)]


def spoilt_counts(view: View, findings: Iterable[Finding]) -> Iterator[str]:
    """Yield the path of each count that includes a thing which has lost its identity. A red blob is not a fish."""
    size = view.scenery.width, view.scenery.height
    for finding in (each for each in findings if each.type == "identity"):
        for probe in (each for each in view.probes if isinstance(each, Count) and each.path in finding.paths):
            centres = ((np.mean(region, axis=0) * size).tolist() for region in finding.regions)
            if any(cv2.pointPolygonTest(np.array(probe.region, np.int32), each, False) >= 0 for each in centres):
                yield probe.path


def shows_another_place(frame: Pixels, scenery: Scenery) -> bool:
    """Return whether a frame without the scenery can be a view of something else.

    A blank frame is none, nor is noise, nor is the scenery in negative, mirrored or upside down.
    """
    shown, true = (cv2.cvtColor(resize(each, *_GLANCE), cv2.COLOR_RGB2GRAY) for each in (frame, scenery.small))
    if shown.std() < _MIN_VIEW_CONTRAST:
        return False
    smoothness = max(_correlation(shown[1:], shown[:-1]), _correlation(shown[:, 1:], shown[:, :-1]))
    ours, theirs = relief(shown), relief(true)
    likeness = max(abs(_correlation(ours[::down, ::across], theirs)) for down in (1, -1) for across in (1, -1))
    return smoothness > _MIN_VIEW_SMOOTHNESS and likeness < _MAX_VIEW_LIKENESS


def changed_patches(
    comparison: SceneComparison,
    aligned: Aligned,
    layers: Layers,
    smallest: float = SMALLEST_FAULT,
    excused: Pixels | None = None,
) -> list[Pixels]:
    """Return a mask at the working size for each changed patch that covers at least `smallest` of the frame."""
    change = comparison.change
    if excused is not None:
        change = change * (_cells(cv2.dilate(excused, square(CELL + 1))) == 0)
    is_likely, is_free = (change > _LIKELY).view(np.uint8), _cells(layers.free) > 0
    count, labels = cv2.connectedComponents(cv2.dilate(is_likely, square(2)))
    movers = union(layers.is_thing.shape, (kind.mask for kind in layers.kinds if kind.thing.is_mover))
    roamers = union(movers.shape, (kind.mask for kind in layers.kinds if kind.thing.roams and not kind.paint))
    unsettled = movers | cv2.dilate(roamers, square(_ROAMING_PIXELS))
    is_doubtful = (_cells(unsettled) > 0) | (cv2.erode(_cells(comparison.comparable), square(3), borderValue=0) == 0)
    weights = np.where(is_free, min(smallest / _MIN_FREE_FAULT, 1), np.where(is_doubtful, _DOUBTFUL_WEIGHT, 1))
    if layers.view.is_bare:  # Parallax uncovers a sliver along the edge of a table, which is only one cell thick.
        weights = weights * cv2.dilate(cv2.erode(is_likely, square(2), anchor=(0, 0)), square(2), anchor=(1, 1))
        weights = weights * (change > _CONFIDENT)
    else:
        weights = weights * (change > (_CONFIDENT_IN_OWN_PICTURE if layers.view.objects else _CONFIDENT_ON_A_SCREEN))
    sizes = np.bincount(labels.ravel(), weights.ravel(), count) / change.size
    masks = (
        is_likely * (labels == label) * np.uint8(255) for label in np.flatnonzero(sizes >= _CONFIDENT_SHARE * smallest)
    )
    patches = (cv2.resize(mask, layers.scenery.size, interpolation=cv2.INTER_NEAREST) for mask in masks)
    return [patch for patch in patches if not _is_watermark(patch, aligned)]


def scenery_finding(comparison: SceneComparison, patch: Pixels) -> Finding:
    """Return the finding for a patch that nothing explains: an added object, or changed scenery."""
    share, regions, tiles = _count(patch) / patch.size, outlines_of(patch), tiles_of(patch)
    if share < _MAX_ADDED_OBJECT and comparison.is_outlined_in_frame(patch) and not comparison.continues_scenery(patch):
        return Finding(
            type="added object", note=f"something new covers {share:.1%} of the frame", regions=regions, tiles=tiles
        )
    return Finding(type="scenery", note=f"{share:.1%} of the frame is not as it was", regions=regions, tiles=tiles)


def _thing_finding(kind: ThingKind, failure: FailureType, region: Pixels, layers: Layers) -> Finding:
    name = kind.thing.name
    note = f"the {name} cannot be found" if failure == "missing object" else f"something else stands in for the {name}"
    paths = layers.view.paths_of(kind.paint) if kind.paint else ()
    return Finding(type=failure, note=note, regions=outlines_of(region), paths=paths)


def _stray_paint(comparison: SceneComparison, painted: Painted, layers: Layers, smallest: float) -> Iterator[Pixels]:
    """Yield the patches of a probe's colour that are one too many, and that no probe reads.

    The network may take such a twin for the thing in another pose. But then the colour would not cover more in all.
    """
    least = 0.8 * smallest * layers.is_thing.size
    for colour in layers.view.paints if layers.view.is_bare else ():
        shown, true = _small_mask(painted, colour, layers), layers.painted.mask(colour)
        if (surplus := _count(shown) - _count(true)) < _MIN_SURPLUS_SHARE * least:
            continue
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.bitwise_and(shown, comparison.checked))
        is_allowed = cv2.dilate(true, square(5)) | layers.free
        for label in (
            each for each in range(1, count) if least <= stats[each, cv2.CC_STAT_AREA] <= surplus / _MIN_SURPLUS_SHARE
        ):
            patch = (labels == label).view(np.uint8) * 255
            is_new = max(cv2.mean(cv2.absdiff(comparison.shown, comparison.true), patch)[1:]) > _MIN_STRAY_TINT
            if is_new and not (patch & is_allowed).any():
                yield patch


def _small_mask(painted: Painted, colour: Colour, layers: Layers) -> Pixels:
    return cv2.resize(painted.mask(colour), layers.scenery.size, interpolation=cv2.INTER_NEAREST)


def _read_by_probes(painted: Painted, layers: Layers, is_misread: Callable[[Colour], bool]) -> Iterator[Pixels]:
    """Yield, for each colour, the patches that probes read as facts. An addition that changes no fact is left out."""
    scale, view = layers.scenery.scale, layers.view
    for colour in view.paints:
        mask = _small_mask(painted, colour, layers)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        areas, is_read = stats[:, cv2.CC_STAT_AREA] / scale**2, np.zeros(count, bool)
        for probe in (each for each in view.probes if count > 1 and colour in each.sought):
            places = tuple(place for path in probe.paths for place in probe.places(path))
            region = filled(places, mask.shape[0], mask.shape[1], scale)
            inside = np.bincount(labels[region > 0], minlength=count)
            if isinstance(probe, Zones | Count):
                is_searched = (inside > 0) | (isinstance(probe, Zones) and probe.elsewhere is not None)
                is_read |= is_searched & (areas >= MIN_AREA_RATIO * probe.area) & (areas <= MAX_AREA_RATIO * probe.area)
            else:
                is_read |= inside > getattr(probe, "share", 0.2) * _count(region)
        is_read[0] = False
        read, true = np.take(is_read.astype(np.uint8) * 255, labels.astype(np.intp)), layers.painted.mask(colour)
        place, surplus = cv2.dilate(true, square(5)), _count(mask) - _count(true)
        new = cv2.subtract(read, place)
        is_addition = _MIN_SURPLUS_SHARE * SMALLEST_FAULT * mask.size / 2 < _MIN_SURPLUS_SHARE * _count(new) < surplus
        if is_addition and np.isin(labels[new > 0], labels[true > 0]).mean() > 0.5:
            is_addition = surplus > _MIN_GROWTH * _count(true)
        yield cv2.bitwise_and(read, place) if is_addition and not is_misread(colour) else read


def _is_watermark(patch: Pixels, aligned: Aligned) -> bool:
    left, top, width, height = cv2.boundingRect(patch)
    box = np.array([corners((left, top, width, height))], float) / patch.shape[::-1]
    start, end = np.reshape(aligned.placement.picture, (2, 2))
    shares = (cv2.perspectiveTransform(box, aligned.placement.warp)[0] - start) / (end - start)
    return bool(((shares.max(0) < _WATERMARK) | (shares.min(0) > 1 - np.array(_WATERMARK))).all())


def _correlation(one: Pixels, other: Pixels) -> float:
    shared = ((one - one.mean()) * (other - other.mean())).mean()
    return float(shared / max(one.std() * other.std(), 1e-6))


def _cells(mask: Pixels) -> Pixels:
    return mask[CELL // 2 :: CELL, CELL // 2 :: CELL]


def _count(mask: Pixels) -> int:
    return cv2.countNonZero(mask)
