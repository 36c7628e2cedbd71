"""Measures what the camera of a clip did: the path that it took, how far it went, and whether it is a replay."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from dualexam.core import Frozen, Lens
from dualexam.media.images import Pixels, resize
from dualexam.media.poses import Array

from .pairs import legs_of
from .spec import USUAL_DEPTH
from .spool import Spool

_FLOW_STEPS = 120
"""Optical flow is measured at up to this many steps of a clip, whatever its length."""
_CORNERS, _CORNER_SPACING = 120, 24
_LEAST_POINTS = 12
_NEAR_PERCENTILE = 75
"""A shift is measured on the nearest quarter of what is in view, because `depth` is the distance to that."""
_USUALLY_KEPT = 0.8
_LEAST_LEG = 0.1
"""A leg with less than this share of the longest leg's motion is jitter in the poses, and is not checked."""

_REPLAY_SAMPLES = 48
_REPLAY_CANDIDATES = 3
_CODEC_TOLERANCE = 16
"""The most grey levels by which compression alone changes a block of 9 × 9 pixels."""


class Leg(Frozen):
    """One stretch of the commanded path in which the camera has one motion."""

    made: float
    """The share of its motion that was made. It is negative if the camera went the other way."""
    is_size_known: bool
    """Whether the poses say how far the picture should move. If not, only the sign of `made` means anything."""


class Travel(Frozen):
    """How far the camera went, compared with how far it was told to go."""

    legs: tuple[Leg, ...]
    """The legs of the commanded path. There are none without poses."""
    left: float
    """The share of the first view that had left the frame when the camera was farthest from it."""

    flow: float
    """The mean over the clip of the median motion between frames, in pixels of a frame that is 832 wide."""
    tracked: float
    """The share of the clip in which anything could be tracked."""


class Step(NamedTuple):
    """The corners that were tracked from one frame to a later one, and their motion in pixels."""

    before: int
    after: int
    points: Array
    flow: Array
    kept: float
    """The share of the corners that could be tracked."""

    @property
    def near_percentile(self) -> float:
        """The percentile of the flow at which the nearest quarter begins. In a long step, near corners are lost."""
        return min(_NEAR_PERCENTILE * max(_USUALLY_KEPT / max(self.kept, 0.01), 1), 95)


@dataclass(frozen=True)
class Tracking:
    """The optical flow of a clip between its frames `first` and `last`."""

    greys: Spool
    first: int
    last: int

    @cached_property
    def steps(self) -> list[Step]:
        """The tracked corners at evenly spaced steps."""
        return [
            Step(before, after, *track(self.greys[before], self.greys[after], _CORNERS, _CORNER_SPACING))
            for before, after in itertools.pairwise(self._frames)
        ]

    @cached_property
    def path(self) -> Array:
        """How far the near part of the picture has moved by each frame: right and down in widths, and its log zoom."""
        moved = np.cumsum([(0.0, 0.0, 0.0), *self._moves], axis=0)
        return np.column_stack([np.interp(np.arange(len(self.greys)), self._frames, axis) for axis in moved.T])

    def spaced(self, most: int) -> list[int]:
        """Return up to `most` evenly spaced frames, from the first to the last."""
        return sorted({round(at) for at in np.linspace(self.first, self.last, most)})

    def fitted_depth(self, poses: Array, lens: Lens) -> float:
        """Return the depth, in the poses' unknown unit, at which their shifts best explain the flow."""
        if not (extent := float(np.ptp(poses[:, :3, 3], axis=0).max())):
            return USUAL_DEPTH
        turns, whole = (np.diff(commanded_path(poses[self._frames], lens, each), axis=0) for each in (math.inf, extent))
        both = np.column_stack([turns.ravel(), (whole - turns).ravel()])
        nearness = abs(float(np.linalg.lstsq(both, self._moves.ravel(), rcond=1e-3)[0][1]))
        only_shifts = np.abs(poses[:, :3, :3] - poses[0, :3, :3]).max() < 0.1  # Then the shifts cannot be mere noise.
        return extent / min(max(nearness, 0.3 if only_shifts else 1e-3), 10)

    def travel(self, legs: Sequence[Leg]) -> Travel:
        """Return the camera's travel, with these legs of its commanded path."""
        height, width = self.greys.shape
        flows = [
            np.median(np.hypot(*each.flow.T)) / (each.after - each.before) for each in self.steps if len(each.flow)
        ]
        across, down, zoom = np.abs(self.path).T
        in_view = (1 - across).clip(0) * (1 - down * width / height).clip(0) * np.exp(-2 * zoom)
        return Travel(
            legs=tuple(legs),
            left=float(1 - in_view.min()),
            flow=float(np.mean(flows)) * 832 / width if flows else 0.0,
            tracked=len(flows) / len(self.steps),
        )

    def legs(self, poses: Array, lens: Lens, depth: float, *, knows_turns: bool, knows_shifts: bool) -> list[Leg]:
        """Measure how much of each leg's commanded motion the camera made. `depth` is in the unit of the poses."""
        stops = poses[self._frames]
        stops[:, :3, 3] *= USUAL_DEPTH / depth
        moves = np.linalg.solve(stops[1:], stops[:-1])
        turns = np.linalg.norm(moves[:, :3, :3] - np.eye(3), axis=(1, 2)) / np.sqrt(2)
        shifts = np.linalg.norm(moves[:, :3, 3], axis=1) / USUAL_DEPTH
        sizes, parts = turns + shifts, [slice(*leg) for leg in legs_of(stops)]
        shares = np.array(
            [
                self._share_made(step, move, lens, 50 if turn > shift else step.near_percentile)
                for step, move, turn, shift in zip(self.steps, moves, turns, shifts, strict=True)
            ]
        )
        longest = max(sizes[part].sum() for part in parts)
        return [
            Leg(
                made=float(np.average(shares[part], weights=sizes[part])),
                is_size_known=knows_turns if turns[part].sum() > shifts[part].sum() else knows_shifts,
            )
            for part in parts
            if sizes[part].sum() >= _LEAST_LEG * longest
        ]

    def replayed_share(self) -> float:
        """Return the share of the frames that are copies of earlier ones in reverse order.

        This finds a clip that comes back by playing itself backward. In a live world, something has moved meanwhile.
        """
        greys, first, last = self.greys, self.first, self.last
        reach = max(1, (last - first) // 60)
        tiny = np.array([resize(greys[index], 24, 14).ravel() for index in range(last + 1)], np.int16)

        def is_replayed(later: int) -> bool:
            if later < first + 2 * reach or is_copy(greys[later], greys[later + reach]):
                return False
            unlike = np.abs(tiny[first + reach : later - reach + 1] - tiny[later]).sum(1)
            return any(
                is_copy(greys[earlier], greys[later]) and is_copy(greys[earlier - reach], greys[later + reach])
                for earlier in (first + reach + unlike.argsort()[:_REPLAY_CANDIDATES]).tolist()
            )

        samples = np.unique(np.linspace(first, last - reach, _REPLAY_SAMPLES).round().astype(int))
        return float(np.mean([is_replayed(later) for later in samples.tolist()]))

    @cached_property
    def _frames(self) -> list[int]:
        return self.spaced(_FLOW_STEPS + 1)

    @cached_property
    def _moves(self) -> Array:
        """The motion of the picture at each step, as in `path`."""
        height, width = self.greys.shape
        moves = np.zeros((len(self.steps), 3))
        for move, (_, _, points, flow, _) in zip(moves, self.steps, strict=True):
            centred = (points - (width / 2, height / 2)).astype(np.float32)
            warp = cv2.estimateAffinePartial2D(centred, centred + flow, method=cv2.LMEDS)[0] if len(flow) else None
            if warp is not None:
                nearer = _share(flow, centred @ warp[:, :2].T + warp[:, 2] - centred, _NEAR_PERCENTILE)
                move[:] = *warp[:, 2] / width, math.log(max(math.hypot(*warp[0, :2]), 1e-3))
                move *= min(max(nearer, 1), 3)
        return moves

    def _share_made(self, step: Step, move: Array, lens: Lens, percentile: float) -> float:
        if not len(step.points):
            return 0.0
        fx, _, cx, cy = lens.pixels(*self.greys.shape[::-1])
        fy = fx  # The lens of a video with no K is for one shape of frame, and all have square pixels.
        rays = np.column_stack([(step.points - (cx, cy)) / (fx, fy), np.ones(len(step.points))])
        moved = USUAL_DEPTH * rays @ move[:3, :3].T + move[:3, 3]
        expected = moved[:, :2] / np.maximum(moved[:, 2:], 0.1) * (fx, fy) + (cx, cy) - step.points
        return _share(step.flow, expected, percentile)


def commanded_path(poses: Array, lens: Lens, depth: float) -> Array:
    """Return how far these poses should move the picture by each frame, in the form of `Tracking.path`."""
    moves = np.linalg.solve(poses[1:], poses[:-1])
    steps = moves[:, :3, 2] * (lens.fx, lens.fx, 0) + moves[:, :3, 3] * (lens.fx, lens.fx, -1) / depth
    return np.cumsum([(0.0, 0.0, 0.0), *steps], axis=0)


def hidden_along(path: Array, width: int, height: int) -> Array:
    """Return the mask of the pixels of a path's first frame that are outside the picture at some time."""
    moved, inside = path - path[0], []
    for axis, side in enumerate((width, height)):
        places = (np.arange(side) - (side - 1) / 2) * np.exp(moved[:, 2:]) + moved[:, axis : axis + 1] * width
        inside.append((np.abs(places) <= side / 2).all(0))
    return ~np.outer(inside[1], inside[0])


def track(before: Pixels, after: Pixels, most: int, spacing: int) -> tuple[Array, Array, float]:
    """Return the corners that can be tracked there and back, their motion and their share. Too few count as none."""
    corners = cv2.goodFeaturesToTrack(before, most, 0.002, spacing)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2)), 0.0
    points, flow = _follow(before, after, corners, np.zeros(2))
    if len(points) < len(corners) / 2:  # At a low frame rate, the picture may have jumped further than the search goes.
        ours, theirs = (cv2.pyrDown(each).astype(np.float32) for each in (before, after))
        jump = 2 * np.array(cv2.phaseCorrelate(ours, theirs, cv2.createHanningWindow(ours.shape[::-1], cv2.CV_32F))[0])
        points, flow = max((points, flow), _follow(before, after, corners, jump), key=lambda found: len(found[0]))
    return (points, flow, len(points) / len(corners)) if len(points) >= _LEAST_POINTS else (points[:0], flow[:0], 0.0)


def is_copy(ours: Pixels, theirs: Pixels) -> bool:
    """Return whether two grey frames differ by no more than compression explains."""
    return bool(np.abs(cv2.blur(cv2.subtract(ours, theirs, dtype=cv2.CV_16S), (9, 9))).max() <= _CODEC_TOLERANCE)


def _follow(before: Pixels, after: Pixels, corners: Array, guess: Array) -> tuple[Array, Array]:
    def flow(source: Pixels, target: Pixels, points: Array, shift: Array) -> tuple[Array, Array, Array]:
        start, flags = (points + shift).astype(np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
        return cv2.calcOpticalFlowPyrLK(source, target, points, start, winSize=(15, 15), maxLevel=3, flags=flags)

    there, found, _ = flow(before, after, corners, guess)
    back, _, unlike = flow(after, before, there, -guess)
    is_sound = (found.ravel() == 1) & (np.linalg.norm(back - corners, axis=2).ravel() < 1) & (unlike.ravel() < 15)
    return corners[is_sound, 0], (there - corners)[is_sound, 0]


def _share(flow: Array, expected: Array, percentile: float) -> float:
    """Return the share of the expected flow that was made. Points that should hardly move are ignored."""
    sizes = (expected**2).sum(1)
    shares = ((flow * expected).sum(1) / np.maximum(sizes, 1e-12))[sizes >= 0.1 * sizes.max()]
    return float(np.percentile(shares, percentile if np.median(shares) >= 0 else 100 - percentile))
