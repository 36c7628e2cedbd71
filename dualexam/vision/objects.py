"""The probes that find objects by their colour: in which zone, how many, which colour, and how high."""

import itertools

import cv2
import numpy as np
from pydantic import JsonValue

from ..core.probes import Colour, Count, Level, Offset, Polygon, Swatch, Zones
from .align import Aligned
from .colours import Blob, Painted, blobs, filled, is_in_view

_PIECE = 0.06
"""Of an object's area: anything smaller is a speck."""
_LEAST, _MOST = 0.22, 4.0
"""An object may look this much smaller or larger than it should."""
_SECOND = 0.55
"""Of the largest: a second blob of this size is another object, and not a piece that something hides the rest of."""
_TOUCHING = 1.85
"""A blob of this many times an object's area is several."""
_SLACK = 6.0
"""Pixels by which a zone is wider than it is drawn, for parallax."""
_RIM = np.ones((15, 15), np.uint8)


def read_zones(probe: Zones, frame: Aligned, painted: Painted, scenery: Painted) -> str | None:
    zones = filled(tuple(probe.zones.values()), *frame.in_view.shape)
    searched = cv2.dilate(zones, _RIM)
    if probe.elsewhere is not None:  # Outside the zones, the scenery's own patches of the colour are passed over.
        searched = np.where(cv2.dilate(scenery.mask(probe.colour), _RIM), zones, np.uint8(255))
    by_place: dict[str, list[Blob]] = {}
    for blob in blobs(cv2.bitwise_and(painted.mask(probe.colour), searched), _PIECE * probe.area):
        if place := _holder(probe, blob, painted) or _zone(probe.zones, blob) or probe.elsewhere:
            by_place.setdefault(place, []).append(blob)
    places = []
    for place, found in sorted(by_place.items()):
        area = sum(blob.area for blob in found)
        if area > _MOST * probe.area:
            return None
        if area >= _LEAST * probe.area:
            is_two = area > 1.3 * probe.area and len(found) > 1 and found[1].area > _SECOND * found[0].area
            places += [place] * (1 + is_two)
    if not places:
        return probe.absent if is_in_view(probe.zones.values(), frame) else None
    return " and ".join(places)


def _zone(zones: dict[str, Polygon], blob: Blob) -> str | None:
    """The one that its centre lies deepest in."""
    depths = {
        name: cv2.pointPolygonTest(np.array(zone, np.int32), (blob.x, blob.y), True) for name, zone in zones.items()
    }
    deepest = max(depths, key=depths.__getitem__)
    return deepest if depths[deepest] > -_SLACK else None


def _holder(probe: Zones, blob: Blob, painted: Painted) -> str | None:
    """The object whose top it meets, squarely above it; or that it is in front of."""
    for label, colour in probe.on.items():
        for under in blobs(painted.mask(colour), _LEAST * probe.area):
            is_over = abs(blob.x - under.x) < 0.5 * under.width and blob.y < under.y
            if is_over and under.top - (blob.top + blob.height) < 0.2 * max(blob.width, blob.height):
                return label
    for label, colour in probe.before.items():
        for behind in blobs(painted.mask(colour), probe.area):
            if 0 < blob.x - behind.left < behind.width and 0 < blob.y - behind.top < behind.height:
                return label
    return None


def read_offset(probe: Offset, frame: Aligned, painted: Painted) -> str | None:
    def found(colour: Colour, region: Polygon) -> list[Blob]:
        inside = cv2.bitwise_and(painted.mask(colour), filled((region,), *frame.in_view.shape))
        return blobs(inside, _LEAST * probe.area)

    offsets = [
        blob.x - anchor.x
        for anchor in found(probe.anchor, probe.anchor_region)[:1]
        for blob in found(probe.colour, probe.region)
        if abs(blob.x - anchor.x) < probe.reach
    ]
    if not offsets:
        return probe.absent if is_in_view([probe.region, probe.anchor_region], frame) else None
    return min(probe.marks, key=lambda label: abs(probe.marks[label] - min(offsets, key=abs)))


def read_swatch(probe: Swatch, frame: Aligned, painted: Painted) -> str | None:
    if not is_in_view([probe.region], frame):
        return None
    region = filled((probe.region,), *frame.in_view.shape)
    shares = {label: cv2.mean(painted.mask(colour), region)[0] / 255 for label, colour in probe.colours.items()}
    best, second = [*sorted(shares.values(), reverse=True), 0.0][:2]
    if best >= probe.share:
        return max(shares, key=shares.__getitem__) if best > 1.5 * second else None
    return probe.otherwise if best < 0.6 * probe.share else None


def read_count(probe: Count, frame: Aligned, painted: Painted) -> int | None:
    """Objects that touch are counted by their area."""
    if not is_in_view([probe.region], frame):
        return None
    region = filled((probe.region,), *frame.in_view.shape)
    areas = [blob.area for blob in blobs(painted.mask(probe.colour) & region, _LEAST * probe.area)]
    one = max(probe.area, float(np.median(areas)) if len(areas) > 2 else 0)
    if areas and areas[0] > _MOST * one:
        return None
    return sum(round(area / one) if area > _TOUCHING * one else 1 for area in areas)


def read_level(probe: Level, frame: Aligned, painted: Painted) -> JsonValue:
    """The height that best parts a coloured stretch below from a bare one above. Marks and a stream do no harm."""
    (outline,) = probe.places(probe.path)
    if not is_in_view([outline], frame):
        return None
    length = round(float(np.hypot(*np.subtract(probe.top, probe.foot))))
    strip = np.array([(0, 0), (probe.width, 0), (probe.width, length), (0, length)], np.float32)
    warp = cv2.getPerspectiveTransform(np.array(outline, np.float32), strip)
    masks = (cv2.warpPerspective(painted.mask(colour), warp, (probe.width, length)) for colour in probe.colours)
    is_full = np.max(list(masks), axis=0).mean(1) > 127
    fits = list(itertools.accumulate(np.where(is_full, 1, -1), initial=0))
    height = int(np.argmax(fits))
    if (is_full[:height].sum() + (~is_full[height:]).sum()) < 0.8 * length:
        return None
    return probe.marks[round(height / length * (len(probe.marks) - 1))]
