"""Accounts for a frame that should show a spec's own picture, once its objects have been found."""

from collections.abc import Iterator, Mapping

import cv2
import numpy as np
from pydantic import JsonValue

from ..core.grade import FailureType, Outline
from ..core.probes import DEFORMED, INTACT, MISSING, SEVERAL
from ..media.images import Pixels
from .align import Aligned
from .comparison import Comparison, square, union
from .cutouts import Sighting, colour_distances, finder_of
from .explanation import SMALLEST_FAULT, changed_patches, scenery_finding
from .findings import Finding, outlines_of, tiles_of
from .layers import Layers

_FAILURES: dict[str, tuple[FailureType, str]] = {
    MISSING: ("missing object", "is gone"),
    SEVERAL: ("added object", "shows more than once"),
    DEFORMED: ("identity", "has lost its shape"),
}
_SMALLEST_MARKER = 0.0012
_FOREIGN = 70
"""Of 255. What an object uncovers is new if its colour is this far from every colour around it."""


def read_objects(
    aligned: Aligned, layers: Layers, found: Mapping[str, Sighting]
) -> tuple[dict[str, JsonValue], list[Finding]]:
    """Return the facts of a frame whose objects have been found, and all that is wrong in it."""
    finder, size = finder_of(layers.view), layers.scenery.size
    starts = {name: _resized(each.mask, size) for name, each in finder.cutouts.items()}
    masks = {name: _resized(each.mask, size) for name, each in found.items() if each.mask is not None}
    taken = cv2.dilate(union(size[::-1], masks.values()), square(7))
    comparison = Comparison(aligned, layers, taken)
    # Where the objects are smaller than the smallest fault, so may be the markers that they are to reach.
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


def _is_reflection(patch: Pixels, own: Pixels, aligned: Aligned, layers: Layers) -> bool:
    """Whether a patch is no larger than an object, lies near it, and is only tinted with its colour."""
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
    """Nothing is known of what lies under an object, but it cannot be another thing of nearly its size."""
    for name, start in starts.items():
        ring = cv2.subtract(cv2.dilate(start, square(13)), cv2.dilate(start, square(5)))
        around = aligned.scenery.small[ring > 0]
        is_bare = (start > 0) & (taken == 0) & aligned.small_in_view
        if is_bare.sum() < 0.6 * cv2.countNonZero(start) or not len(around):
            continue
        shown = aligned.small[is_bare]
        apart = colour_distances(shown[:: len(shown) // 100 + 1], around[:: len(around) // 200 + 1])
        if (apart > _FOREIGN).mean() > 0.7:
            note = f"something new lies where the {name} was"
            yield Finding(type="added object", note=note, regions=outlines_of(start), tiles=tiles_of(start))


def _resized(mask: Pixels, size: tuple[int, int]) -> Pixels:
    return cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST)
