"""Finds what moves of itself in a frame: whatever the camera's own motion cannot explain a moment later."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from dualexam.media.images import Pixels
from dualexam.media.poses import Array

from .alignment import laid_over
from .motion import track
from .spool import Spool

_WINDOW_S = 0.25
"""The seconds over which motion is looked for, before and after a frame."""
_LEAST_SPEED = 0.02
"""The widths of the frame a second from which a point moves. Slower drift is a generator losing its place."""
_CORNERS, _CORNER_SPACING = 700, 8
_LEAST_POINTS = 40
_WITHOUT_PARALLAX = 0.8
"""If a turn and a zoom explain this share of the points, the camera has not shifted enough to cause parallax."""
_TRACKING_ERROR = 0.2
"""With parallax, tracking may be off by this share of the motion of near points, because their patches deform."""
_GREY_TOLERANCE = 14


class Motion(NamedTuple):
    """What moves of itself in one frame."""

    points: Array
    """The points that could be tracked, as x and y in pixels."""
    is_moving: Array
    restless: Array
    """The mask of the pixels that look different a moment later, as water and flames do."""

    def seen_through(self, warp: Array) -> "Motion":
        """Return the same motion in the coordinates of an earlier frame, from which `warp` leads to this one."""
        points = (
            cv2.perspectiveTransform(self.points[None], np.linalg.inv(warp))[0] if len(self.points) else self.points
        )
        return Motion(points, self.is_moving, laid_over(self.restless.astype(np.uint8), warp)[0] > 0)


def motion_in(greys: Spool, times: Array, frame: int) -> Motion:
    """Return what moves of itself in a frame, judged from a moment before it and a moment after it."""
    grey = greys[frame]
    found = [Motion(np.empty((0, 2)), np.empty(0, bool), np.zeros(grey.shape, bool))]
    for other in _neighbours(times, frame):
        least = _LEAST_SPEED * grey.shape[1] * max(abs(times[other] - times[frame]), _WINDOW_S)
        points, flow, _ = track(grey, greys[other], _CORNERS, _CORNER_SPACING)
        if len(points) >= _LEAST_POINTS:
            found.append(_unexplained(grey, greys[other], points, flow, least))
    tracked, is_moving, restless = zip(*found, strict=True)
    return Motion(np.concatenate(tracked), np.concatenate(is_moving), np.asarray(np.any(restless, axis=0)))


def _neighbours(times: Array, frame: int) -> Iterator[int]:
    for side in (-1, 1):
        if 0 <= frame + side < len(times):
            nearest = int(np.abs(times - times[frame] - side * _WINDOW_S).argmin())
            yield nearest if (nearest - frame) * side > 0 else frame + side


def _unexplained(grey: Pixels, other: Pixels, points: Array, flow: Array, least: float) -> Motion:
    """Return the motion from one frame to another that is over `least` pixels, once the camera's is taken away."""
    if (warp := _turn_and_zoom(points, flow, grey.shape, least)) is not None:
        misses = np.linalg.norm(cv2.perspectiveTransform(points[None], warp)[0] - points - flow, axis=1)
        return Motion(points, misses > least, _restless(grey, other, warp))
    # With parallax, a still point may be anywhere along its epipolar line. Only motion across the line is its own.
    matrix, _ = cv2.findFundamentalMat(points, points + flow, cv2.FM_RANSAC, least / 3, 0.999)
    misses = np.zeros(len(points))
    if matrix is not None:
        lines = cv2.computeCorrespondEpilines(points, 1, matrix[:3]).reshape(-1, 3)
        misses = np.abs((lines[:, :2] * (points + flow)).sum(1) + lines[:, 2])
    allowed = least + _TRACKING_ERROR * np.percentile(np.linalg.norm(flow, axis=1), 75)
    return Motion(points, misses > allowed, np.zeros(grey.shape, bool))


def _turn_and_zoom(points: Array, flow: Array, shape: tuple[int, ...], least: float) -> Array | None:
    """Return the homography of a camera that only turned and zoomed, or None if the flow shows parallax."""
    warp, _ = cv2.findHomography(points, points + flow, cv2.RANSAC, least / 2)
    if warp is None:
        return None
    misses = np.linalg.norm(cv2.perspectiveTransform(points[None], warp)[0] - points - flow, axis=1)
    # A camera that slides over flat ground fits a homography too, but one that shears the middle of the picture.
    cross = np.array([[(0, 0), (1, 0), (0, 1)]], float) + np.divide(shape[::-1], 2)
    middle, *arms = cv2.perspectiveTransform(cross, warp)[0]
    (_, down), (right, _) = arms - middle
    is_sheared = abs(down + right) * shape[0] / 2 > least / 2
    return warp if np.mean(misses <= least / 2) >= _WITHOUT_PARALLAX and not is_sheared else None


def _restless(grey: Pixels, other: Pixels, warp: Array) -> Array:
    laid, covered = laid_over(other, warp)
    ours, theirs, near = cv2.blur(grey, (3, 3)), cv2.blur(laid, (3, 3)), np.ones((3, 3), np.uint8)
    beyond = cv2.max(cv2.subtract(theirs, cv2.dilate(ours, near)), cv2.subtract(cv2.erode(ours, near), theirs))
    return np.asarray((beyond > _GREY_TOLERANCE) & (cv2.erode(covered.astype(np.uint8), near, iterations=2) > 0))
