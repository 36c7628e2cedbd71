"""PSNR and SSIM of 8-bit RGB frames, as scikit-image has them by default."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from dualexam.media.images import Pixels

from ..pairs import Pair
from ..spec import gated_name
from . import DecodedClip, Values

IDENTICAL = 100.0
"""Decibels that stand for infinity."""
CAP = 50.0
_SIDE = 7
_AREA = _SIDE**2
_C1, _C2 = (0.01 * 255) ** 2 * _AREA**2, (0.03 * 255) ** 2 * _AREA * (_AREA - 1)
"""Scaled for sums over a window, where the usual ones are for means and sample variances."""
_STRIP = 40_000
"""Values that are worked on at a time, so that they stay in the processor's cache."""


def psnr(ours: Pixels, theirs: Pixels) -> float:
    error = cv2.norm(ours, theirs, cv2.NORM_L2SQR) / ours.size
    return min(IDENTICAL, 10 * math.log10(255**2 / error)) if error else IDENTICAL


def ssim(ours: Pixels, theirs: Pixels) -> float:
    height, width = ours.shape[0] - _SIDE + 1, ours.shape[1] - _SIDE + 1
    rows = max(32, _STRIP // ours[0].size)
    strips = (slice(top, top + rows + _SIDE - 1) for top in range(0, height, rows))
    return sum(_summed(ours[strip], theirs[strip]) for strip in strips) / int(height * width * 3)


def appearance(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    found = []
    for first, last in pairs:
        ours, theirs = footage.frames[first], footage.frames[last]
        decibels = psnr(ours, theirs)
        found.append({"psnr": decibels, gated_name("psnr"): min(decibels, CAP), "ssim": ssim(ours, theirs)})
    return found


def _summed(ours: Pixels, theirs: Pixels) -> float:
    """From the frames' sum and difference: then single precision loses nothing where they are alike."""
    spreads, squares = [], []
    for combine in (cv2.add, cv2.subtract):
        both = combine(ours, theirs, dtype=cv2.CV_16S)
        square = np.square(_windows(both), dtype=np.float32)
        spread = _windows(cv2.multiply(both, both, dtype=cv2.CV_32S))
        spread *= _AREA
        spreads.append(np.subtract(spread, square, dtype=np.float32))
        squares.append(square)
    squares[0] += 2 * _C1
    spreads[0] += 2 * _C2
    above = (squares[0] - squares[1]) * (spreads[0] - spreads[1])
    above /= (squares[0] + squares[1]) * (spreads[0] + spreads[1])
    return float(above.sum())


def _windows(values: Pixels) -> Pixels:
    """The sum over each window that lies whole in the picture."""
    edge = _SIDE // 2
    return cv2.boxFilter(values, -1, (_SIDE, _SIDE), normalize=False)[edge:-edge, edge:-edge]
