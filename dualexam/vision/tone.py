"""Corrects a frame's colours to the scenery's, from the static pixels that the two share."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..media.images import Pixels

_GAMMAS = (1.0, 0.87, 1.15)
_SAMPLES = 2500
_DOUBT = 12.0
"""A colour in which the scenery varies by less than this, of 255, says little of how the frame treats that colour."""
_STRANGE = 0.25
"""A pixel whose channels are this far out of proportion, as a logarithm, may be of something else."""
_COMMONEST = 0.3
"""The largest share of the samples that one colour of the scenery may have, as long as it keeps `_FEWEST`."""
_FEWEST = 200
_KEPT = 0.8
"""The share of pixels that fit best, on which it is fitted again. The rest may be an arm, or a shadow that moved."""


@dataclass(frozen=True)
class Tone:
    curve: Pixels
    matrix: Pixels
    """3 × 4: a mix of the channels, and an offset."""

    def __call__(self, pixels: Pixels) -> Pixels:
        return cv2.transform(cv2.LUT(pixels, self.curve), self.matrix)


def fit_tone(frame: Pixels, scenery: Pixels) -> Tone:
    """From two lists of RGB values."""
    chosen = _sample(scenery)
    frame, wanted = frame[chosen], scenery[chosen].astype(float)
    # What stands in front of the scenery may be far more colourful than it, and a fit to that would wash all out.
    ratios = np.log((wanted + _DOUBT) / (frame + _DOUBT))
    ratios -= np.median(ratios, axis=0)
    strangeness = np.ptp(ratios, axis=1) + 0.3 * np.abs(ratios.mean(1))
    is_scenery = strangeness <= max(np.quantile(strangeness, _KEPT - 0.1), _STRANGE)
    return _fitted(frame[is_scenery], wanted[is_scenery])


def _sample(scenery: Pixels) -> Pixels:
    """Indices, thinned where a plain backdrop would make every other colour an outlier."""
    colours = (scenery // 32).astype(int) @ (64, 8, 1)
    is_commonest = colours == np.bincount(colours).argmax()
    commonest, others = np.flatnonzero(is_commonest), np.flatnonzero(~is_commonest)
    room = max(int(len(others) * _COMMONEST / (1 - _COMMONEST)), _FEWEST)
    chosen = np.sort(np.concatenate([commonest[:: math.ceil(len(commonest) / room)], others]))
    return chosen[:: max(1, len(chosen) // _SAMPLES)]


def _fitted(frame: Pixels, wanted: Pixels) -> Tone:
    fits = []
    for gamma in _GAMMAS:
        curve = (255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8)
        given = np.column_stack([curve[frame], np.ones(len(frame))])
        kept = np.ones(len(frame), bool)
        for _ in range(2):
            matrix = _mix(given[kept], wanted[kept])
            errors = np.abs(given @ matrix.T - wanted).sum(1)
            kept = errors <= np.quantile(errors, _KEPT)
        fits.append((errors[kept].mean() * (1 if gamma == 1 else 1.1), Tone(curve, matrix)))
    return min(fits, key=lambda fit: fit[0])[1]


def _mix(given: Pixels, wanted: Pixels) -> Pixels:
    """Least squares, drawn toward a plain gain for each channel."""
    gains = (wanted.mean(0) + _DOUBT) / (given[:, :3].mean(0) + _DOUBT)
    plain = np.vstack([np.diag(gains), np.zeros(3)])
    pull = np.diag([_DOUBT**2] * 3 + [0.02]) * len(given)
    return np.asarray(np.linalg.solve(given.T @ given + pull, given.T @ wanted + pull @ plain).T)
