"""How far the camera of a clip went, by optical flow, as a share of how far it was told to."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from ..core import Frozen, Lens
from ..media.images import Pixels
from ..media.pairs import Pair
from ..media.poses import Array
from ..media.spool import Spool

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
