"""Tells a clip that comes back by playing its own frames backward. In a live world, something has moved meanwhile."""

import cv2
import numpy as np

from ..media.images import Pixels, resize
from ..media.spool import Spool

_SAMPLES = 48
_CANDIDATES = 3
_CODEC = 12
"""Grey levels. Compression alone changes no block of 4 × 4 pixels by more."""


def replayed_share(greys: Spool) -> float:
    """The share of the frames that are copies of earlier ones, taken in the reverse order."""
    count = len(greys)
    reach = max(1, count // 60)
    tiny = np.array([resize(greys[index], 24, 14).ravel() for index in range(count)], np.int16)

    def is_replayed(later: int) -> bool:
        if later < 2 * reach or _is_copy(greys[later], greys[later + reach]):
            return False
        nearest = reach + np.abs(tiny[reach : later - reach + 1] - tiny[later]).sum(1).argsort()[:_CANDIDATES]
        return any(
            _is_copy(greys[earlier], greys[later]) and _is_copy(greys[earlier - reach], greys[later + reach])
            for earlier in nearest.tolist()
        )

    samples = np.unique(np.linspace(0, count - 1 - reach, _SAMPLES).round().astype(int))
    return float(np.mean([is_replayed(later) for later in samples.tolist()]))


def _is_copy(ours: Pixels, theirs: Pixels) -> bool:
    return bool(np.abs(cv2.blur(cv2.subtract(ours, theirs, dtype=cv2.CV_16S), (4, 4))).max() <= _CODEC)
