"""Measures what the camera of a clip did: how far it went, whether it came back, and what it found there."""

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

_FLOW_STEPS = 120
"""Optical flow is measured at about this many steps of a clip, whatever its length."""
_CORNER_SPACING = 20
"""The least distance in pixels between two corners that are tracked."""
_LEAST_POINTS = 12
_NEAR_PERCENTILE = 75
"""A shift is measured on the nearest quarter of what is in view, because `depth` is the distance to that."""

_REPLAY_SAMPLES = 48
_REPLAY_CANDIDATES = 3
_CODEC_TOLERANCE = 12
"""The most grey levels by which compression alone changes a block of 4 × 4 pixels."""

_LEAST_INLIERS = 14
_COMPARED_WIDTH = 104
_COLOUR_TOLERANCE = 18
"""The distance in CIELAB above which a pixel has another colour."""
_HISTOGRAM_BINS = 8
_LEAST_PEAK = 0.05
IN_PLACE = 0.03
"""The largest drift, as a share of the frame's width, at which a view is still in place."""
AGREED = 0.08
"""The share of its keypoints that must match for a view that is not in place to count as the same view."""


class Travel(Frozen):
    """How far the camera went, compared with how far it was told to go."""

    legs: tuple[float, ...]
    """The share of each leg's motion that was made. It is negative if the camera went the other way."""
    flow: float
    """The mean over the clip of the median motion between frames, in pixels of a frame that is 832 wide."""
    tracked: float
    """The share of the clip in which anything could be tracked."""


class Return(Frozen):
    """What the camera found when it came back, compared with what it first saw there."""

    agreed: float = 0.0
    """The share of the first frame's keypoints that one warp carries to their matches."""
    drift: float | None = None
    """How far off the view is, as a share of the frame's width. It is None if the frames cannot be aligned."""
    changed: float | None = None
    """The share of the area that both frames show whose colours have changed."""
    colours: float
    """The overlap of the frames' colour histograms, from 0 to 1. It is high for any two views of one place."""


def measure_travel(greys: Spool, poses: Array, legs: Sequence[Pair], lens: Lens, depth: float) -> Travel:
    """Measure by optical flow how much of each leg's commanded motion the camera made.

    `greys` has every frame in grey, and `depth` is the distance to the near part of the scene.
    """
    height, width = greys.shape
    fx, fy, cx, cy = lens.pixels(width, height)
    stride, shares, flows = max(1, round(len(poses) / _FLOW_STEPS)), [], []
    for start, end in legs:
        made = commanded = 0.0
        for before, after in itertools.pairwise([*range(start, end, stride), end]):
            move = np.linalg.solve(poses[after], poses[before])
            turn, shift = np.linalg.norm(move[:3, :3] - np.eye(3)) / np.sqrt(2), np.linalg.norm(move[:3, 3]) / depth
            points, flow = _track(greys[before], greys[after])
            flows.append(np.median(np.hypot(*flow.T)) / (after - before) if len(points) else np.nan)
            commanded += turn + shift
            if len(points) and turn + shift > 1e-6:
                rays = np.column_stack([(points - (cx, cy)) / (fx, fy), np.ones(len(points))])
                moved = depth * rays @ move[:3, :3].T + move[:3, 3]
                expected = moved[:, :2] / np.maximum(moved[:, 2:], 0.1) * (fx, fy) + (cx, cy) - points
                made += (turn + shift) * _share(flow, expected, 50 if turn > shift else _NEAR_PERCENTILE)
        shares.append(made / commanded if commanded else 0.0)
    is_tracked = np.isfinite(flows)
    usual = float(np.nanmean(flows)) * 832 / width if is_tracked.any() else 0.0
    return Travel(legs=tuple(shares), flow=usual, tracked=float(is_tracked.mean()))


def replayed_share(greys: Spool) -> float:
    """Return the share of the frames that are copies of earlier ones in reverse order.

    This finds a clip that comes back by playing itself backward. In a live world, something has moved meanwhile.
    """
    count = len(greys)
    reach = max(1, count // 60)
    tiny = np.array([resize(greys[index], 24, 14).ravel() for index in range(count)], np.int16)

    def is_replayed(later: int) -> bool:
        if later < 2 * reach or _is_copy(greys[later], greys[later + reach]):
            return False
        nearest = reach + np.abs(tiny[reach : later - reach + 1] - tiny[later]).sum(1).argsort()[:_REPLAY_CANDIDATES]
        return any(
            _is_copy(greys[earlier], greys[later]) and _is_copy(greys[earlier - reach], greys[later + reach])
            for earlier in nearest.tolist()
        )

    samples = np.unique(np.linspace(0, count - 1 - reach, _REPLAY_SAMPLES).round().astype(int))
    return float(np.mean([is_replayed(later) for later in samples.tolist()]))


def compare_visits(first: Pixels, later: Pixels) -> Return:
    """Align a later frame with the first one from the same pose, and measure how it differs."""
    height = max(1, round(_COMPARED_WIDTH * first.shape[0] / first.shape[1]))
    small = [resize(frame, _COMPARED_WIDTH, height) for frame in (first, later)]
    counts = [cv2.calcHist([each], [0, 1, 2], None, [_HISTOGRAM_BINS] * 3, [0, 256] * 3) for each in small]
    colours = float(np.minimum(*counts).sum()) / (_COMPARED_WIDTH * height)
    warp, agreed = _by_keypoints(first, later)
    if agreed < AGREED and (in_place := _by_phase(first, later)) is not None:
        warp = in_place
    if warp is None:
        return Return(colours=colours)
    corners = np.array([[[0, 0], [_COMPARED_WIDTH, 0], [_COMPARED_WIDTH, height], [0, height]]], float)
    drift = float(np.linalg.norm(cv2.transform(corners, warp) - corners, axis=2).mean()) / _COMPARED_WIDTH
    ours, theirs = (cv2.cvtColor(each.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) for each in small)
    laid, shared = (
        cv2.warpAffine(each, warp, (_COMPARED_WIDTH, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        for each in (theirs, np.ones((height, _COMPARED_WIDTH), np.float32))
    )
    if not (is_shared := shared > 0.999).any():
        return Return(colours=colours)
    laid = laid - np.median((laid - ours)[is_shared], axis=0)  # A change of exposure does not count as a change.
    kernel = np.ones((3, 3), np.uint8)  # An edge that is one pixel off does not count either.
    beyond = np.maximum(laid - cv2.dilate(ours, kernel), cv2.erode(ours, kernel) - laid).clip(0)
    changed = float((np.linalg.norm(beyond, axis=2) > _COLOUR_TOLERANCE)[is_shared].mean())
    return Return(agreed=agreed, drift=drift, changed=changed, colours=colours)


def _share(flow: Array, expected: Array, percentile: int) -> float:
    """Return the share of the expected flow that was made.

    Points where the camera heads hardly move, so are ignored.
    """
    sizes = (expected**2).sum(1)
    shares = ((flow * expected).sum(1) / np.maximum(sizes, 1e-12))[sizes >= 0.1 * sizes.max()]
    return float(np.percentile(shares, percentile if np.median(shares) >= 0 else 100 - percentile))


def _track(before: Pixels, after: Pixels) -> tuple[Array, Array]:
    """Return the corners that can be tracked there and back, and their motion. Both are empty if there are too few."""
    corners = cv2.goodFeaturesToTrack(before, 120, 0.002, _CORNER_SPACING)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    there, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), None, None, (15, 15), 3)
    back, _, unlike = cv2.calcOpticalFlowPyrLK(after, before, there, there.copy(), None, None, (15, 15), 3)
    is_sound = (found.ravel() == 1) & (np.linalg.norm(back - corners, axis=2).ravel() < 1) & (unlike.ravel() < 15)
    is_sound &= is_sound.sum() >= _LEAST_POINTS
    return corners[is_sound, 0], (there - corners)[is_sound, 0]


def _is_copy(ours: Pixels, theirs: Pixels) -> bool:
    return bool(np.abs(cv2.blur(cv2.subtract(ours, theirs, dtype=cv2.CV_16S), (4, 4))).max() <= _CODEC_TOLERANCE)


def _by_keypoints(first: Pixels, later: Pixels) -> tuple[Pixels | None, float]:
    known = keypoints(first)
    here, there = (points * _COMPARED_WIDTH / 832 for points in matched(known, keypoints(later)))
    if len(here) < _LEAST_INLIERS:
        return None, 0.0
    warp, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=0.75)
    return (warp, int(inliers.sum()) / len(known[0])) if inliers.sum() >= _LEAST_INLIERS else (None, 0.0)


def _by_phase(first: Pixels, later: Pixels) -> Pixels | None:
    """Align two frames by phase correlation. Even if every thing has changed, the ground and sky may still match."""
    size = 3 * _COMPARED_WIDTH, max(2, round(3 * _COMPARED_WIDTH * first.shape[0] / first.shape[1]))
    ours, theirs = (cv2.cvtColor(resize(each, *size), cv2.COLOR_RGB2GRAY).astype(np.float32) for each in (first, later))
    window = cv2.createHanningWindow(size, cv2.CV_32F)
    cross = np.fft.rfft2(ours * window) * np.fft.rfft2(theirs * window).conj()
    # The peak at zero shift is tried first, because things that moved may make a higher peak elsewhere.
    if np.fft.irfft2(cross / (np.abs(cross) + 1e-9))[0, 0] >= _LEAST_PEAK:
        return np.eye(2, 3)
    (x, y), peak = cv2.phaseCorrelate(ours, theirs, window)
    is_in_place = peak >= _LEAST_PEAK and np.hypot(x, y) <= IN_PLACE * size[0]
    return np.array([[1, 0, x / 3], [0, 1, y / 3]]) if is_in_place else None
