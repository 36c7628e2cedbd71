"""Computes the PSNR and SSIM of 8-bit RGB frames, as scikit-image does by default."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from dualexam.media.images import Pixels

from ..pairs import Pair
from ..spec import gated_name
from . import DecodedClip, Values

IDENTICAL = 100.0
"""The PSNR in decibels that stands for infinity."""
CAP = 50.0
"""The highest PSNR that the gated NMR counts."""
_WINDOW_SIDE = 7
_AREA = _WINDOW_SIDE**2
_C1, _C2 = (0.01 * 255) ** 2 * _AREA**2, (0.03 * 255) ** 2 * _AREA * (_AREA - 1)
"""SSIM's constants, scaled for sums over a window. The usual ones are for means and sample variances."""
_STRIP_VALUES = 40_000
"""The number of values that are processed at a time, so that they stay in the processor's cache."""


def psnr(ours: Pixels, theirs: Pixels) -> float:
    """Return the peak signal-to-noise ratio of two frames in decibels, up to `IDENTICAL`."""
    error = cv2.norm(ours, theirs, cv2.NORM_L2SQR) / ours.size
    return min(IDENTICAL, 10 * math.log10(255**2 / error)) if error else IDENTICAL


def ssim(ours: Pixels, theirs: Pixels) -> float:
    """Return the mean structural similarity of two frames, over windows of 7 × 7 pixels."""
    height, width = ours.shape[0] - _WINDOW_SIDE + 1, ours.shape[1] - _WINDOW_SIDE + 1
    rows = max(32, _STRIP_VALUES // ours[0].size)
    strips = (slice(top, top + rows + _WINDOW_SIDE - 1) for top in range(0, height, rows))
    return sum(_summed(ours[strip], theirs[strip]) for strip in strips) / int(height * width * 3)


def appearance(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    """Measure the PSNR, the capped PSNR and the SSIM of each pair."""
    found = []
    for first, last in pairs:
        ours, theirs = footage.frames[first], footage.frames[last]
        decibels = psnr(ours, theirs)
        found.append({"psnr": decibels, gated_name("psnr"): min(decibels, CAP), "ssim": ssim(ours, theirs)})
    return found


def _summed(ours: Pixels, theirs: Pixels) -> float:
    """Return the sum of SSIM over a strip's windows.

    It works on the frames' sum and difference, so that single precision loses nothing where they are alike.
    """
    variances, squares = [], []
    for combine in (cv2.add, cv2.subtract):
        both = combine(ours, theirs, dtype=cv2.CV_16S)
        square = np.square(_windows(both), dtype=np.float32)
        variance = _windows(cv2.multiply(both, both, dtype=cv2.CV_32S))
        variance *= _AREA
        variances.append(np.subtract(variance, square, dtype=np.float32))
        squares.append(square)
    squares[0] += 2 * _C1
    variances[0] += 2 * _C2
    above = (squares[0] - squares[1]) * (variances[0] - variances[1])
    above /= (squares[0] + squares[1]) * (variances[0] + variances[1])
    return float(above.sum())


def _windows(values: Pixels) -> Pixels:
    """Return the sum over each window that lies wholly in the picture."""
    edge = _WINDOW_SIDE // 2
    return cv2.boxFilter(values, -1, (_WINDOW_SIDE, _WINDOW_SIDE), normalize=False)[edge:-edge, edge:-edge]
