"""The probes that find objects by their colour: in which zone, how many, which colour, and how high.

The timed probe: how long does an object take to swing there and back?
"""

import itertools
from functools import lru_cache

import cv2
import numpy as np
from pydantic import JsonValue

from ..core import Colour, Count, Level, Offset, Period, Swatch, Zones
from ..core.probes import Polygon
from ..core.record import Shot
from ..media.images import Pixels
from .align import Aligned
from .colours import Painted, Patch, blobs, filled, is_in_view

_PIECE = 0.06
"""Of an object's area: anything smaller is a speck."""
LEAST, MOST = 0.22, 4.0
"""An object may look this much smaller or larger than it should."""
_SECOND = 0.55
"""Of the largest: a second blob of this size is another object, and not a piece that something hides the rest of."""
_TWIN = 0.3
"""Of the object that was found: less of its colour than this in another place is a tint, and not a twin."""
_THINNEST = 0.2
"""Of an object's side: a blob that is thinner on average is a streak."""
_WINDOW = 8
"""Pixels. Two blobs that are no further apart may be one thing, such as a car that its windscreen parts."""
_TOUCHING = 1.85
"""A blob of this many times an object's area is several."""
_SLACK = 6.0
"""Pixels by which a zone is wider than it is drawn, for parallax."""
_TINTED = 80
"""Scenery before which a paint needs more chroma than this is too near to it in colour to be searched."""
_RIM = np.ones((15, 15), np.uint8)


def read_zones(probe: Zones, frame: Aligned, painted: Painted, scenery: Painted) -> str | None:
    searched = _searched(
        probe.colour, tuple(probe.zones.values()), scenery if probe.elsewhere else None, frame.in_view.shape
    )
    by_place: dict[str, list[Patch]] = {}
    mask = cv2.bitwise_and(painted.mask(probe.colour), searched, mask=frame.in_view.view(np.uint8))
    for blob in blobs(mask, _PIECE * probe.area):
        if place := _holder(probe, blob, painted) or _zone(probe.zones, blob) or probe.elsewhere:
            by_place.setdefault(place, []).append(blob)
    # The pieces of one object lie together in a zone. Specks that are strewn elsewhere do not add up to one.
    areas = {
        place: found[0].area if place == probe.elsewhere else sum(blob.area for blob in found)
        for place, found in by_place.items()
    }
    least = max(LEAST * probe.area, min(_TWIN * max(areas.values(), default=0), probe.area / 2))
    places = []
    for place, found in sorted(by_place.items()):
        if (area := areas[place]) > MOST * probe.area:
            return None
        if area >= least:
            is_two = area > 1.3 * probe.area and len(found) > 1 and found[1].area > _SECOND * found[0].area
            is_two = is_two and (area > _TOUCHING * probe.area or _gap(found[0], found[1]) > _WINDOW)
            places += [place] * (1 + is_two)
    if not places:
        return probe.absent if is_in_view(probe.zones.values(), frame) else None
    return " and ".join(places)


@lru_cache(maxsize=64)
def _searched(colour: Colour, zones: tuple[Polygon, ...], scenery: Painted | None, shape: tuple[int, ...]) -> Pixels:
    """Return the zones and, given the scenery, all else but its patches of that hue, such as a green tree."""
    inside = filled(zones, shape[0], shape[1])
    if scenery is None:
        return cv2.dilate(inside, _RIM)
    is_alike = cv2.dilate(scenery.mask(colour), _RIM) > 0
    if colour.is_paint:
        is_alike |= (scenery.floor(colour, shape) > _TINTED) & (cv2.dilate(inside, _RIM, iterations=5) == 0)
    return np.where(is_alike, inside, np.uint8(255))


def _gap(one: Patch, other: Patch) -> int:
    """Return the distance between the boxes around two blobs, which is negative if they overlap."""
    across = max(one.left, other.left) - min(one.left + one.width, other.left + other.width)
    return max(across, max(one.top, other.top) - min(one.top + one.height, other.top + other.height))


def _zone(zones: dict[str, Polygon], blob: Patch) -> str | None:
    """The one that its centre lies deepest in."""
    depths = {
        name: cv2.pointPolygonTest(np.array(zone, np.int32), (blob.x, blob.y), True) for name, zone in zones.items()
    }
    deepest = max(depths, key=depths.__getitem__)
    return deepest if depths[deepest] > -_SLACK else None


def _holder(probe: Zones, blob: Patch, painted: Painted) -> str | None:
    """The object whose top it meets, squarely above it; or that it is in front of."""
    for label, colour in probe.on.items():
        for under in painted.patches(colour, LEAST * probe.area):
            is_over = abs(blob.x - under.x) < 0.5 * under.width and blob.y < under.y
            if is_over and under.top - (blob.top + blob.height) < 0.2 * max(blob.width, blob.height):
                return label
    for label, colour in probe.before.items():
        for behind in painted.patches(colour, probe.area):
            if 0 < blob.x - behind.left < behind.width and 0 < blob.y - behind.top < behind.height:
                return label
    return None


def read_offset(probe: Offset, frame: Aligned, painted: Painted) -> str | None:
    def found(colour: Colour, region: Polygon) -> list[Patch]:
        inside = cv2.bitwise_and(painted.mask(colour), filled((region,), *frame.in_view.shape))
        return blobs(inside, LEAST * probe.area)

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
    if best >= 0.6 * probe.share:  # Specks do not add up to a colour.
        label, area = max(shares, key=shares.__getitem__), cv2.countNonZero(region)
        patches = blobs(cv2.bitwise_and(painted.mask(probe.colours[label]), region), min(probe.share * area / 2, 80))
        best = sum(blob.area for blob in patches) / area
        if best >= probe.share:
            return label if best > 1.5 * second else None
    return probe.otherwise if best < 0.6 * probe.share else None


def read_count(probe: Count, frame: Aligned, painted: Painted) -> int | None:
    """Objects that touch are counted by their area."""
    if not is_in_view([probe.region], frame):
        return None
    region = filled((probe.region,), *frame.in_view.shape)
    found = blobs(painted.mask(probe.colour) & region, LEAST * probe.area)
    areas = [blob.area for blob in found if blob.area / max(blob.width, blob.height) > _THINNEST * probe.area**0.5]
    one = max(probe.area, float(np.median(areas)) if len(areas) > 2 else 0)
    if areas and areas[0] > MOST * one:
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


STILL = "still"
_LEAST_SWING = 0.5
"""Of the object's own width: anything less is no swing."""
_LEAST_FIT = 0.8
"""The share of its movement that one steady swing must explain."""
_SMALL = 2


def read_period(probe: Period, shot: Shot, last: Aligned) -> JsonValue:
    """Every frame is aligned as the last one was, so the camera must hold about still within the step."""
    from ..media import video

    times = np.array(video.timestamps(shot.clip)[shot.first : shot.last + 1])
    height, width = (side // _SMALL for side in last.in_view.shape)
    region = filled((tuple((x // _SMALL, y // _SMALL) for x, y in probe.region),), height, width)
    seen = []
    for time, pixels in zip(times, video.pixels_between(shot.clip, shot.first, shot.last), strict=False):
        mask = Painted(last.alike(pixels, width, height)).mask(probe.colour) & region
        seen += [(time, blob.x * _SMALL) for blob in blobs(mask, 0.2 * probe.area / _SMALL**2)[:1]]
    if len(seen) < max(8, 0.6 * len(times)):
        return None
    when, where = np.array(seen).T
    if np.ptp(where) < _LEAST_SWING * np.sqrt(probe.area):
        return STILL
    if (period := _steadiest(when - when[0], where)) is None:
        return None
    nearest = min(probe.marks, key=lambda label: abs(np.log(probe.marks[label] / period)))
    return nearest if abs(period / probe.marks[nearest] - 1) <= probe.tolerance else f"{period:.1f} s"


def _steadiest(when: Pixels, where: Pixels) -> float | None:
    """The period of the sine that fits best, from four frames to a little over the whole clip."""
    periods = np.geomspace(4 * when[-1] / len(when), 1.3 * when[-1], 400)
    phases = 2 * np.pi * when / periods[:, None]
    basis = np.stack([np.sin(phases), np.cos(phases), np.ones_like(phases)], axis=-1)
    left = ((basis @ (np.linalg.pinv(basis) @ where[:, None]))[..., 0] - where).var(1)
    return float(periods[left.argmin()]) if 1 - left.min() / where.var() >= _LEAST_FIT else None
