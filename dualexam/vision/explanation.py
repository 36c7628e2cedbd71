"""Accounts for every part of a frame: it is scenery, or a thing that belongs there, or a fault."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..core import Count, Zones
from ..core.grade import FailureType, Finding
from ..core.probes import corners
from ..media.images import Pixels
from .align import Aligned
from .colours import Painted, filled
from .comparison import CELL, SceneComparison, outlines_of, square, tiles_of, union
from .identity import changed_shapes, other_pose
from .layers import Layers, ThingKind
from .objects import LEAST, MOST

SMALLEST_FAULT = 0.003
"""The share of the frame from which something that is added, removed or redrawn must be found."""
_CORE = 0.55
"""The network is sure of about this much of such a patch."""
_SURE, _LIKELY = 0.88, 0.4
"""A patch reaches as far as a change is likely, and counts by the part of it that is sure."""
_SURE_IN_A_PICTURE = 0.5
"""In a spec's own picture nothing but its objects changes pose, so the network need not be as sure."""
_LARGEST_OBJECT = 0.1
_LOST = 0.4
"""A thing of which this share has changed is gone, or has become something else."""
_DOUBTFUL = 0.25
"""What a change counts for where a mover stood, and at the rim, which a move of the camera may have uncovered."""
_FREE_FAULT = 0.025
"""In a free region, only a patch of this share of the frame is a fault."""
_WATERMARK = (0.17, 0.09)
"""Services stamp their mark within this width and height of a corner, as shares of the frame."""


def findings_in(aligned: Aligned, painted: Painted, layers: Layers) -> list[Finding]:
    """Return what a frame shows wrongly besides its facts: lost identities, added objects and changed scenery."""
    comparison = SceneComparison(aligned, layers)
    found = {
        kind.thing.name: _about(kind, "identity", mask, layers)
        for kind, mask in changed_shapes(aligned, painted, layers)
    }
    smallest = SMALLEST_FAULT * aligned.coarseness
    if patches := changed_patches(comparison, aligned, layers, smallest):
        poses = (other_pose(kind, comparison, patches) for kind in layers.kinds if kind.thing.is_mover)
        excused = union(layers.is_thing.shape, [_read_by_probes(painted, layers), *poses])
        patches = changed_patches(comparison, aligned, layers, smallest, excused)
    changed = union(layers.is_thing.shape, patches)
    least = _CORE * smallest * changed.size
    counted = np.zeros_like(changed)
    for kind in layers.kinds:
        is_checked = (kind.thing.is_jointed or kind.paint is None) and kind.area >= least and patches
        if is_checked and _count(lost := changed & kind.mask) > _LOST * kind.area:
            # What has been drawn beside its true place may be what it has turned into.
            beside = union(changed.shape, (patch for patch in patches if (patch & kind.mask).any()))
            is_replaced = _count(cv2.subtract(beside, cv2.dilate(kind.mask, square(2 * CELL + 1)))) > 0.15 * kind.area
            is_gone = comparison.shows_backdrop(lost) and not is_replaced
            found[kind.thing.name] = _about(kind, "missing object" if is_gone else "identity", kind.mask, layers)
        if kind.thing.name in found:
            counted = np.maximum(counted, cv2.dilate(kind.mask, square(2 * CELL + 1)))
    rests = [patch & ~counted for patch in patches]
    return [*found.values(), *(scenery_finding(comparison, rest) for rest in rests if _count(rest) >= least)]


def changed_patches(
    comparison: SceneComparison,
    aligned: Aligned,
    layers: Layers,
    smallest: float = SMALLEST_FAULT,
    excused: Pixels | None = None,
) -> list[Pixels]:
    """Return a mask at the working size for each patch of change that covers the `smallest` share of the frame."""
    change = comparison.change
    if excused is not None:
        change = change * (_cells(cv2.dilate(excused, square(CELL + 1))) == 0)
    is_likely, is_free = (change > _LIKELY).view(np.uint8), _cells(layers.free) > 0
    count, labels = cv2.connectedComponents(cv2.dilate(is_likely, square(2)))
    movers = union(layers.is_thing.shape, (kind.mask for kind in layers.kinds if kind.thing.is_mover))
    is_doubtful = (_cells(movers) > 0) | (cv2.erode(_cells(comparison.comparable), square(3), borderValue=0) == 0)
    weights = np.where(is_free, min(smallest / _FREE_FAULT, 1), np.where(is_doubtful, _DOUBTFUL, 1))
    weights = weights * (change > (_SURE_IN_A_PICTURE if layers.view.objects else _SURE))
    sizes = np.bincount(labels.ravel(), weights.ravel(), count) / change.size
    masks = (is_likely * (labels == label) * np.uint8(255) for label in np.flatnonzero(sizes >= _CORE * smallest))
    patches = (cv2.resize(mask, layers.scenery.size, interpolation=cv2.INTER_NEAREST) for mask in masks)
    return [patch for patch in patches if not _is_watermark(patch, aligned)]


def scenery_finding(comparison: SceneComparison, patch: Pixels) -> Finding:
    """Describe a patch that nothing accounts for."""
    share, regions, tiles = _count(patch) / patch.size, outlines_of(patch), tiles_of(patch)
    if share < _LARGEST_OBJECT and comparison.is_outlined_in_frame(patch):
        return Finding(
            type="added object", note=f"something new covers {share:.1%} of the frame", regions=regions, tiles=tiles
        )
    return Finding(type="scenery", note=f"{share:.1%} of the frame is not as it was", regions=regions, tiles=tiles)


def _about(kind: ThingKind, failure: FailureType, region: Pixels, layers: Layers) -> Finding:
    name = kind.thing.name
    note = f"the {name} cannot be found" if failure == "missing object" else f"something else stands in for the {name}"
    paths = layers.view.paths_of(kind.paint) if kind.paint else ()
    return Finding(type=failure, note=note, regions=outlines_of(region), paths=paths)


def _read_by_probes(painted: Painted, layers: Layers) -> Pixels:
    """Return the patches of colour that probes read as facts. If one should not be there, a fact is wrong already."""
    return union(layers.is_thing.shape, _patches_read(painted, layers))


def _patches_read(painted: Painted, layers: Layers) -> Iterator[Pixels]:
    scale, view = layers.scenery.scale, layers.view
    for colour in view.paints:
        mask = cv2.resize(painted.mask(colour), layers.scenery.size, interpolation=cv2.INTER_NEAREST)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        areas, is_read = stats[:, cv2.CC_STAT_AREA] / scale**2, np.zeros(count, bool)
        for probe in (each for each in view.probes if count > 1 and colour in each.sought):
            places = tuple(place for path in probe.paths for place in probe.places(path))
            region = filled(places, mask.shape[0], mask.shape[1], scale)
            inside = np.bincount(labels[region > 0], minlength=count)
            if isinstance(probe, Zones | Count):
                is_searched = (inside > 0) | (isinstance(probe, Zones) and probe.elsewhere is not None)
                is_read |= is_searched & (areas >= LEAST * probe.area) & (areas <= MOST * probe.area)
            else:
                is_read |= inside > getattr(probe, "share", 0.2) * _count(region)
        is_read[0] = False
        yield np.take(is_read.astype(np.uint8) * 255, labels.astype(np.intp))


def _is_watermark(patch: Pixels, aligned: Aligned) -> bool:
    left, top, width, height = cv2.boundingRect(patch)
    box = np.array([corners((left, top, width, height))], float) / patch.shape[::-1]
    start, end = np.reshape(aligned.placement.picture, (2, 2))
    shares = (cv2.perspectiveTransform(box, aligned.placement.warp)[0] - start) / (end - start)
    return bool(((shares.max(0) < _WATERMARK) | (shares.min(0) > 1 - np.array(_WATERMARK))).all())


def _cells(mask: Pixels) -> Pixels:
    return mask[CELL // 2 :: CELL, CELL // 2 :: CELL]


def _count(mask: Pixels) -> int:
    return cv2.countNonZero(mask)
