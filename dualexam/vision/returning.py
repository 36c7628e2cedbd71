"""What a camera found when it came back, set against what it first saw there."""

import cv2
import numpy as np

from ..core import Frozen
from ..media.images import Pixels, resize
from .similarity.geometry import keypoints, matched

_LEAST_INLIERS = 14
_WIDTH = 104
_CHANGED = 18
"""In CIELAB."""
_BINS = 8
_LEAST_PEAK = 0.05
IN_PLACE = 0.03
"""Of the frame's width."""
AGREED = 0.08
"""A view that is not right in place needs this share of its keypoints to count as the same one."""


class Return(Frozen):
    agreed: float = 0.0
    """The share of the first frame's keypoints that one warp carries to their matches."""
    drift: float | None = None
    """How far the view is off, as a share of the frame's width. None if the two cannot be laid over each other."""
    changed: float | None = None
    """The share of what both show that has other colours."""
    colours: float
    """The overlap of their histograms, from 0 to 1, which is high anywhere in one place."""


def compare_visits(first: Pixels, later: Pixels) -> Return:
    height = max(1, round(_WIDTH * first.shape[0] / first.shape[1]))
    small = [resize(frame, _WIDTH, height) for frame in (first, later)]
    counts = [cv2.calcHist([each], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3) for each in small]
    colours = float(np.minimum(*counts).sum()) / (_WIDTH * height)
    warp, agreed = _by_keypoints(first, later)
    if agreed < AGREED and (in_place := _by_phase(first, later)) is not None:
        warp = in_place
    if warp is None:
        return Return(colours=colours)
    corners = np.array([[[0, 0], [_WIDTH, 0], [_WIDTH, height], [0, height]]], float)
    drift = float(np.linalg.norm(cv2.transform(corners, warp) - corners, axis=2).mean()) / _WIDTH
    ours, theirs = (cv2.cvtColor(each.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) for each in small)
    laid, shared = (
        cv2.warpAffine(each, warp, (_WIDTH, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        for each in (theirs, np.ones((height, _WIDTH), np.float32))
    )
    if not (is_shared := shared > 0.999).any():
        return Return(colours=colours)
    laid = laid - np.median((laid - ours)[is_shared], axis=0)  # A change of exposure is no change of the place.
    kernel = np.ones((3, 3), np.uint8)  # Nor is an edge that is a pixel off.
    beyond = np.maximum(laid - cv2.dilate(ours, kernel), cv2.erode(ours, kernel) - laid).clip(0)
    changed = float((np.linalg.norm(beyond, axis=2) > _CHANGED)[is_shared].mean())
    return Return(agreed=agreed, drift=drift, changed=changed, colours=colours)


def _by_keypoints(first: Pixels, later: Pixels) -> tuple[Pixels | None, float]:
    known = keypoints(first)
    here, there = (points * _WIDTH / 832 for points in matched(known, keypoints(later)))
    if len(here) < _LEAST_INLIERS:
        return None, 0.0
    warp, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=0.75)
    return (warp, int(inliers.sum()) / len(known[0])) if inliers.sum() >= _LEAST_INLIERS else (None, 0.0)


def _by_phase(first: Pixels, later: Pixels) -> Pixels | None:
    """Where every thing has changed, the ground and the sky may still show that the camera is back."""
    size = 3 * _WIDTH, max(2, round(3 * _WIDTH * first.shape[0] / first.shape[1]))
    ours, theirs = (cv2.cvtColor(resize(each, *size), cv2.COLOR_RGB2GRAY).astype(np.float32) for each in (first, later))
    window = cv2.createHanningWindow(size, cv2.CV_32F)
    cross = np.fft.rfft2(ours * window) * np.fft.rfft2(theirs * window).conj()
    if np.fft.irfft2(cross / (np.abs(cross) + 1e-9))[0, 0] >= _LEAST_PEAK:  # Things that moved may make a higher one.
        return np.eye(2, 3)
    (x, y), peak = cv2.phaseCorrelate(ours, theirs, window)
    is_in_place = peak >= _LEAST_PEAK and np.hypot(x, y) <= IN_PLACE * size[0]
    return np.array([[1, 0, x / 3], [0, 1, y / 3]]) if is_in_place else None
