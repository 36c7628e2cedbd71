"""The probes that find objects by their colour.

They read an object's zone or offset, a region's colour, a count, a level, and the period of a swing.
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
from .colours import Painted, Patch, blobs, filled, is_in_view, mean_in

_MIN_PIECE_SHARE = 0.06
"""A blob with less than this share of an object's area is a speck."""
MIN_AREA_RATIO = 0.22
"""The smallest area that an object may show, as a multiple of its true area."""
MAX_AREA_RATIO = 4.0
"""The largest area that an object may show, as a multiple of its true area."""
_SECOND_OBJECT_SHARE = 0.55
"""A second blob with over this share of the largest blob's area is another object, and not a partly hidden piece."""
_MIN_DUPLICATE_SHARE = 0.3
"""Colour in another place with less than this share of the found object's area is a tint, and not a duplicate."""
_MIN_THICKNESS_SHARE = 0.2
"""A blob whose mean thickness is less than this share of an object's side is a streak."""
_MAX_PIECE_GAP = 8
"""Two blobs within this many pixels of each other may be one thing, such as a car that its windscreen splits."""
_TOUCHING_AREA_RATIO = 1.85
"""A blob with more than this many times an object's area is several objects that touch."""
_ZONE_MARGIN = 6.0
"""The pixels by which a zone is wider than it is drawn, to allow for parallax."""
_MAX_SEARCHED_CHROMA = 80
"""Scenery is not searched where a paint needs more chroma than this to stand out from it."""
_MIN_SWATCH_IN_VIEW = 0.4
"""A region's colour is read if this share of it is in the frame."""
_RIM = np.ones((15, 15), np.uint8)

STILL = "still"
_MIN_SWING = 0.5
"""A movement of less than this share of the object's own width is not a swing."""
_MIN_SINE_FIT = 0.8
"""The share of the object's movement that one steady swing must explain."""
_DOWNSCALE = 2


def read_zones(probe: Zones, frame: Aligned, painted: Painted, scenery: Painted) -> str | None:
    """Return the place that holds the object, or several places joined by `and` if it shows more than once.

    Returns `probe.absent` if it is not found. Returns None if it looks far too large, or if it is not found and a zone
    is out of view.
    """
    searched = _searched(
        probe.colour, tuple(probe.zones.values()), scenery if probe.elsewhere else None, frame.in_view.shape
    )
    by_place: dict[str, list[Patch]] = {}
    mask = cv2.bitwise_and(painted.mask(probe.colour), searched, mask=frame.in_view.view(np.uint8))
    for blob in blobs(mask, _MIN_PIECE_SHARE * probe.area):
        if place := _holder(probe, blob, painted) or _zone(probe.zones, blob) or probe.elsewhere:
            by_place.setdefault(place, []).append(blob)
    # The pieces of one object lie together in a zone. Specks that are scattered elsewhere do not add up to one.
    areas = {
        place: found[0].area if place == probe.elsewhere else sum(blob.area for blob in found)
        for place, found in by_place.items()
    }
    least = max(MIN_AREA_RATIO * probe.area, min(_MIN_DUPLICATE_SHARE * max(areas.values(), default=0), probe.area / 2))
    places = []
    for place, found in sorted(by_place.items()):
        if (area := areas[place]) > MAX_AREA_RATIO * probe.area:
            return None
        if area >= least:
            is_two = area > 1.3 * probe.area and len(found) > 1 and found[1].area > _SECOND_OBJECT_SHARE * found[0].area
            is_two = is_two and (area > _TOUCHING_AREA_RATIO * probe.area or _gap(found[0], found[1]) > _MAX_PIECE_GAP)
            places += [place] * (1 + is_two)
    if not places:
        return probe.absent if is_in_view(probe.zones.values(), frame) else None
    return " and ".join(places)


def read_offset(probe: Offset, frame: Aligned, painted: Painted) -> str | None:
    """Return the mark nearest to the object's horizontal offset from its anchor.

    Returns `probe.absent` if either is not found, or None if a region is then out of view.
    """

    def found(colour: Colour, region: Polygon) -> list[Patch]:
        inside = cv2.bitwise_and(painted.mask(colour), filled((region,), *frame.in_view.shape))
        return blobs(inside, MIN_AREA_RATIO * probe.area)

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
    """Return the label of the colour that fills a region, `probe.otherwise` if none does, or None if it is unclear."""
    if (seen := mean_in(probe.region, frame.in_view.view(np.uint8))) < _MIN_SWATCH_IN_VIEW:
        return None
    region = filled((probe.region,), *frame.in_view.shape)
    masks = {label: painted.mask(colour) for label, colour in probe.colours.items()}
    if seen < 0.99:
        region, masks = region * frame.in_view, {label: mask * frame.in_view for label, mask in masks.items()}
    shares = {label: mean_in(probe.region, mask) / 255 / seen for label, mask in masks.items()}
    best, second = [*sorted(shares.values(), reverse=True), 0.0][:2]
    if best >= 0.6 * probe.share:  # Specks do not add up to a colour.
        label, area = max(shares, key=shares.__getitem__), cv2.countNonZero(region)
        patches = blobs(masks[label] & region, min(probe.share * area / 2, 80))
        best = sum(blob.area for blob in patches) / area
        if best >= probe.share:
            return label if best > 1.5 * second else None
    return probe.otherwise if best < 0.6 * probe.share else None


def read_count(probe: Count, frame: Aligned, painted: Painted) -> int | None:
    """Return the number of objects in a region, or None if it is unclear. Objects that touch are counted by area."""
    if not is_in_view([probe.region], frame):
        return None
    region = filled((probe.region,), *frame.in_view.shape)
    found = blobs(painted.mask(probe.colour) & region, MIN_AREA_RATIO * probe.area)
    areas = [
        blob.area for blob in found if blob.area / max(blob.width, blob.height) > _MIN_THICKNESS_SHARE * probe.area**0.5
    ]
    one = max(probe.area, float(np.median(areas)) if len(areas) > 2 else 0)
    if areas and areas[0] > MAX_AREA_RATIO * one:
        return None
    return sum(round(area / one) if area > _TOUCHING_AREA_RATIO * one else 1 for area in areas)


def read_level(probe: Level, frame: Aligned, painted: Painted) -> JsonValue:
    """Return the mark nearest to the level of a filling, or None if it is unclear.

    The level is the height that best separates a coloured stretch below from a bare one above, so scale marks and a
    pouring stream do no harm.
    """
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


def read_period(probe: Period, shot: Shot, last: Aligned) -> JsonValue:
    """Return the mark that matches the period of a swing, or else the period in seconds as text.

    Returns `STILL` if the object does not swing, and None if the swing cannot be read. Every frame is aligned as the
    last one was, so the camera must stay nearly still within the step.
    """
    from ..media import video

    times = np.array(video.timestamps(shot.clip)[shot.first : shot.last + 1])
    height, width = (side // _DOWNSCALE for side in last.in_view.shape)
    region = filled((tuple((x // _DOWNSCALE, y // _DOWNSCALE) for x, y in probe.region),), height, width)
    seen = []
    for time, pixels in zip(times, video.pixels_between(shot.clip, shot.first, shot.last), strict=False):
        mask = Painted(last.align_other(pixels, width, height)).mask(probe.colour) & region
        seen += [(time, blob.x * _DOWNSCALE) for blob in blobs(mask, 0.2 * probe.area / _DOWNSCALE**2)[:1]]
    if len(seen) < max(8, 0.6 * len(times)):
        return None
    when, where = np.array(seen).T
    if np.ptp(where) < _MIN_SWING * np.sqrt(probe.area):
        return STILL
    if (period := _best_period(when - when[0], where)) is None:
        return None
    nearest = min(probe.marks, key=lambda label: abs(np.log(probe.marks[label] / period)))
    return nearest if abs(period / probe.marks[nearest] - 1) <= probe.tolerance else f"{period:.1f} s"


@lru_cache(maxsize=64)
def _searched(colour: Colour, zones: tuple[Polygon, ...], scenery: Painted | None, shape: tuple[int, ...]) -> Pixels:
    """Return a mask of where to search: the zones and, if the scenery is given, the rest of the frame.

    Scenery of the object's own hue, such as a green tree, is left out.
    """
    inside = filled(zones, shape[0], shape[1])
    if scenery is None:
        return cv2.dilate(inside, _RIM)
    is_alike = cv2.dilate(scenery.mask(colour), _RIM) > 0
    if colour.is_paint:
        is_alike |= (scenery.floor(colour, shape) > _MAX_SEARCHED_CHROMA) & (
            cv2.dilate(inside, _RIM, iterations=5) == 0
        )
    return np.where(is_alike, inside, np.uint8(255))


def _gap(one: Patch, other: Patch) -> int:
    """Return the distance between the boxes around two blobs, which is negative if they overlap."""
    across = max(one.left, other.left) - min(one.left + one.width, other.left + other.width)
    return max(across, max(one.top, other.top) - min(one.top + one.height, other.top + other.height))


def _zone(zones: dict[str, Polygon], blob: Patch) -> str | None:
    """Return the zone in which a blob's centre lies deepest, or None if it is in none."""
    depths = {
        name: cv2.pointPolygonTest(np.array(zone, np.int32), (blob.x, blob.y), True) for name, zone in zones.items()
    }
    deepest = max(depths, key=depths.__getitem__)
    return deepest if depths[deepest] > -_ZONE_MARGIN else None


def _holder(probe: Zones, blob: Patch, painted: Painted) -> str | None:
    """Return the label of the object that a blob rests squarely on, or lies in front of.

    Return None if there is none.
    """
    for label, colour in probe.on.items():
        for under in painted.patches(colour, MIN_AREA_RATIO * probe.area):
            is_over = abs(blob.x - under.x) < 0.5 * under.width and blob.y < under.y
            if is_over and under.top - (blob.top + blob.height) < 0.2 * max(blob.width, blob.height):
                return label
    for label, colour in probe.before.items():
        for behind in painted.patches(colour, probe.area):
            if 0 < blob.x - behind.left < behind.width and 0 < blob.y - behind.top < behind.height:
                return label
    return None


def _best_period(when: Pixels, where: Pixels) -> float | None:
    """Return the period of the sine that fits best, or None if none fits well.

    The periods that are tried range from four frames to a little more than the whole clip.
    """
    periods = np.geomspace(4 * when[-1] / len(when), 1.3 * when[-1], 400)
    phases = 2 * np.pi * when / periods[:, None]
    basis = np.stack([np.sin(phases), np.cos(phases), np.ones_like(phases)], axis=-1)
    left = ((basis @ (np.linalg.pinv(basis) @ where[:, None]))[..., 0] - where).var(1)
    return float(periods[left.argmin()]) if 1 - left.min() / where.var() >= _MIN_SINE_FIT else None
