"""Finds how a generator has shifted the scenery's colours, so that the shift can be undone."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..media.images import Pixels

_GAMMAS = (0.8, 1.25)
_SAMPLES = 900
_PRIOR_STRENGTH = 9.0
"""If the scenery varies less than this in a colour, out of 255, the fit keeps near its prior for that colour."""
_MAX_COLOUR_SHARE = 0.3
"""The largest share of the samples that one colour of the scenery may have, if it keeps `_MIN_COLOUR_SAMPLES`."""
_MIN_COLOUR_SAMPLES = 200
_CLIPPED = 5
"""A channel this near to 0 or 255 may have been clipped."""
_CLIPPED_WEIGHT = 0.1
"""The weight of a clipped sample. A pavement that is overexposed to white would make the frame seem pale."""
_MIN_UNCLIPPED_SHARE = 0.2
"""If fewer of the samples than this are unclipped, all count alike."""
_MAX_MIXING = 0.2
"""The most that the fit may differ from a plain change of gain and saturation. More than that is another colour."""
_LUMA = np.array([0.299, 0.587, 0.114])
_GREYING = np.tile(_LUMA, (3, 1))


@dataclass(frozen=True)
class Tone:
    """A colour shift: a frame's colours, raised to `gamma`, equal the scenery's colours times `matrix`."""

    gamma: float
    matrix: Pixels
    """A 3 × 4 matrix that mixes the channels and adds an offset."""

    def __call__(self, pixels: Pixels) -> Pixels:
        """Return a frame's pixels in the scenery's colours."""
        unmixing = np.linalg.inv(self.matrix[:, :3])
        linear = pixels if self.gamma == 1 else cv2.LUT(pixels, _curve(self.gamma))
        return cv2.transform(linear, np.column_stack([unmixing, -unmixing @ self.matrix[:, 3]]))

    @property
    def saturation(self) -> float:
        """The factor by which the frame's colours are stronger than the scenery's, at the same brightness."""
        mixing = self.matrix[:, :3]
        return float(
            (np.trace(mixing) - mixing.sum() / 3) / 2 / max((self.matrix @ (128, 128, 128, 1)).mean() / 128, 0.1)
        )

    def clip(self, pixels: Pixels, light: float = 1.0) -> Pixels:
        """Return true pixels without the highlights and shadows that a frame of this tone has clipped.

        `light` is a factor by which they may be lit more brightly than the scenery says.
        """
        return Tone(1.0, light * self.matrix)(cv2.transform(pixels, light * self.matrix))


UNCHANGED = Tone(1.0, np.eye(3, 4))


def fit_tone(frame: Pixels, scenery: Pixels) -> Tone:
    """Fit a tone to two lists of RGB values, some of which may show something other than the scenery."""
    chosen = _sample(scenery)
    shown, true = frame[chosen], scenery[chosen].astype(float)
    trust = _initial_trust(shown.astype(float), true)
    for _ in range(3):
        matrix, errors = _mix(shown.astype(float), true, trust)
        trust = 1 / (1 + (errors / (1.5 * np.median(errors) + 3)) ** 4)
    best, least = Tone(1.0, matrix), 0.85 * errors @ trust
    for gamma in _GAMMAS:
        matrix, errors = _mix(_curve(gamma)[shown].astype(float), true, trust)
        if (error := errors @ trust) < least:
            best, least = Tone(gamma, matrix), error
    return best


def _curve(gamma: float) -> Pixels:
    return (255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8)


def _sample(scenery: Pixels) -> Pixels:
    """Return the indices to fit. The commonest colour is thinned, or a plain backdrop would make all else outliers."""
    colours = (scenery // 32).astype(int) @ (64, 8, 1)
    is_commonest = colours == np.bincount(colours).argmax()
    commonest, others = np.flatnonzero(is_commonest), np.flatnonzero(~is_commonest)
    room = max(int(len(others) * _MAX_COLOUR_SHARE / (1 - _MAX_COLOUR_SHARE)), _MIN_COLOUR_SAMPLES)
    chosen = np.sort(np.concatenate([commonest[:: math.ceil(len(commonest) / room)], others]))
    return chosen[:: max(1, len(chosen) // _SAMPLES)]


def _initial_trust(shown: Pixels, true: Pixels) -> Pixels:
    """Return a weight for each sample, which is low for things in front of the scenery.

    They may be so colourful that a fit to them would wash out everything else.
    """
    apart = shown - true
    distance = np.abs(apart - np.median(apart, axis=0)).sum(1)
    return np.asarray(1 / (1 + (distance / (2 * np.median(distance) + 30)) ** 4))


def _mix(shown: Pixels, true: Pixels, trust: Pixels) -> tuple[Pixels, Pixels]:
    """Return the weighted least-squares matrix, drawn toward a plain change of tone, and each sample's error."""
    is_whole = ((shown >= _CLIPPED) & (shown <= 255 - _CLIPPED)).all(1)
    if trust @ is_whole > _MIN_UNCLIPPED_SHARE * trust.sum():
        trust = trust * np.where(is_whole, 1, _CLIPPED_WEIGHT)
    weights = trust / trust.sum()
    mean_shown, mean_true = weights @ shown, weights @ true
    ours, theirs = true - mean_true, shown - mean_shown
    light = ours @ _LUMA
    brightness = (mean_shown @ _LUMA + _PRIOR_STRENGTH) / (mean_true @ _LUMA + _PRIOR_STRENGTH)
    contrast = _slope(light[:, None], (theirs @ _LUMA)[:, None], weights, brightness, _PRIOR_STRENGTH)
    contrast = float(np.clip(contrast, 0.35, 2.0))
    saturation = _slope(
        ours - light[:, None], theirs - (theirs @ _LUMA)[:, None], weights, contrast, _PRIOR_STRENGTH / 3
    )
    plain = contrast * _GREYING + np.clip(saturation, 0.5 * contrast, 2.5 * contrast) * (np.eye(3) - _GREYING)
    inputs = np.column_stack([ours, np.ones(len(ours))])
    guess = ours @ plain.T + mean_shown
    is_cut = ((shown > 255 - _CLIPPED) & (guess > shown)) | ((shown < _CLIPPED) & (guess < shown))
    rest = np.where(is_cut, 0, shown - guess)
    pull = np.diag([_PRIOR_STRENGTH**2] * 3 + [0])
    fitted = np.linalg.solve((inputs.T * weights) @ inputs + pull, (inputs.T * weights) @ rest).T
    mixing = plain + np.clip(fitted[:, :3], -_MAX_MIXING * contrast / 2, _MAX_MIXING * contrast / 2)
    offset = mean_shown + fitted[:, 3] - mixing @ mean_true
    errors = np.abs(np.clip(true @ mixing.T + offset, 0, 255) - shown).sum(1)
    return np.column_stack([mixing, offset]), errors


def _slope(ours: Pixels, theirs: Pixels, weights: Pixels, usual: float, prior_strength: float) -> float:
    """Return the factor that best maps `ours` to `theirs`. It tends to `usual` where `ours` hardly varies."""
    return float(
        (weights @ (ours * theirs).sum(1) + usual * prior_strength**2)
        / (weights @ (ours**2).sum(1) + prior_strength**2)
    )
