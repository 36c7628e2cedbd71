"""The timed probe: how long does an object take to swing there and back?"""

import numpy as np
from pydantic import JsonValue

from ..core.probes import Period
from ..core.shots import Shot
from ..media import video
from ..media.images import Pixels
from .align import Aligned
from .colours import Painted, blobs, filled

STILL = "still"
_LEAST_SWING = 0.5
"""Of the object's own width: anything less is no swing."""
_LEAST_FIT = 0.8
"""The share of its movement that one steady swing must explain."""
_SMALL = 2


def read_period(probe: Period, shot: Shot, last: Aligned) -> JsonValue:
    """Every frame is aligned as the last one was, so the camera must hold about still within the step."""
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
