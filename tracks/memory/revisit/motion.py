"""How far the camera of a clip went, by optical flow, as a share of how far it was told to.

Tells a clip that comes back by playing its own frames backward. In a live world, something has moved meanwhile.

What a camera found when it came back, set against what it first saw there.
"""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from dualexam.core import Frozen, Lens
from dualexam.media.images import Pixels, resize
from dualexam.media.poses import Array

from .pairs import Pair
from .similarity.geometry import keypoints, matched
from .spool import Spool

_STEPS = 120
"""About so many over a clip, whatever its length."""
_CELL = 20
_LEAST_POINTS = 12
_NEAR = 75
"""A shift is measured on the nearest quarter of what is in view, which `depth` is the distance to."""


class Travel(Frozen):
    legs: tuple[float, ...]
    """For each leg, the share of its motion that was made. Under 0, the camera went the other way."""
    flow: float
    """The median motion from one frame to the next, in pixels of a frame that is 832 wide."""
    tracked: float
    """The share of the clip over which anything could be followed."""


def measure_travel(greys: Spool, poses: Array, legs: Sequence[Pair], lens: Lens, depth: float) -> Travel:
    height, width = greys.shape
    fx, fy, cx, cy = lens.pixels(width, height)
    stride, shares, flows = max(1, round(len(poses) / _STEPS)), [], []
    for start, end in legs:
        made = told = 0.0
        for before, after in itertools.pairwise([*range(start, end, stride), end]):
            move = np.linalg.solve(poses[after], poses[before])
            turn, shift = np.linalg.norm(move[:3, :3] - np.eye(3)) / np.sqrt(2), np.linalg.norm(move[:3, 3]) / depth
            points, flow = _track(greys[before], greys[after])
            flows.append(np.median(np.hypot(*flow.T)) / (after - before) if len(points) else np.nan)
            told += turn + shift
            if len(points) and turn + shift > 1e-6:
                rays = np.column_stack([(points - (cx, cy)) / (fx, fy), np.ones(len(points))])
                moved = depth * rays @ move[:3, :3].T + move[:3, 3]
                expected = moved[:, :2] / np.maximum(moved[:, 2:], 0.1) * (fx, fy) + (cx, cy) - points
                made += (turn + shift) * _share(flow, expected, 50 if turn > shift else _NEAR)
        shares.append(made / told if told else 0.0)
    is_tracked = np.isfinite(flows)
    usual = float(np.nanmean(flows)) * 832 / width if is_tracked.any() else 0.0
    return Travel(legs=tuple(shares), flow=usual, tracked=float(is_tracked.mean()))


def _share(flow: Array, expected: Array, percentile: int) -> float:
    """Points near where the camera heads hardly move, and say nothing."""
    sizes = (expected**2).sum(1)
    shares = ((flow * expected).sum(1) / np.maximum(sizes, 1e-12))[sizes >= 0.1 * sizes.max()]
    return float(np.percentile(shares, percentile if np.median(shares) >= 0 else 100 - percentile))


def _track(before: Pixels, after: Pixels) -> tuple[Array, Array]:
    """Corners from all over the frame that can be followed there and back, and how they move. None, if too few."""
    corners = cv2.goodFeaturesToTrack(before, 120, 0.002, _CELL)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    there, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), None, None, (15, 15), 3)
    back, _, unlike = cv2.calcOpticalFlowPyrLK(after, before, there, there.copy(), None, None, (15, 15), 3)
    is_sound = (found.ravel() == 1) & (np.linalg.norm(back - corners, axis=2).ravel() < 1) & (unlike.ravel() < 15)
    is_sound &= is_sound.sum() >= _LEAST_POINTS
    return corners[is_sound, 0], (there - corners)[is_sound, 0]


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
