"""Measures local geometry: how many keypoints match, and how many of the matches one camera move explains."""

from collections.abc import Sequence

import cv2
import numpy as np

from dualexam.media.images import Pixels, at_width
from dualexam.media.poses import Array

from ..pairs import Pair
from ..spec import gated_name
from . import DecodedClip, Values, compared

_LEAST_MATCHES = 8
_CHANCE_INLIERS, _SURE_INLIERS = 15, 40
"""The most inliers that chance gives, and the number that counts in full. Any seven matches fit by themselves."""
_WIDTH = 416
Keypoints = tuple[Array, Array | None]
"""The positions of a frame's keypoints, and their descriptors if there are any."""


def ratios(prefix: str, ours: Array, theirs: Array, keypoints: int) -> Values:
    """Return the share of keypoints that match, and the share of matches that are inliers.

    `ours` and `theirs` are the matched points of each frame. `keypoints` is the number in the frame that has fewer. The
    names of the metrics begin with `prefix`.
    """
    inliers = 0
    if len(ours) >= _LEAST_MATCHES and np.abs(ours - theirs).max() < 1e-3:
        inliers = len(ours)  # Without motion there is no fundamental matrix, but every match is consistent.
    elif len(ours) >= _LEAST_MATCHES:
        matrix, fits = cv2.findFundamentalMat(ours, theirs, cv2.FM_RANSAC, 3.0, 0.99)
        inliers = 0 if matrix is None else int(np.count_nonzero(fits))
    share = inliers / max(len(ours), 1)
    return {
        f"{prefix}-matches": len(ours) / max(keypoints, 1),
        f"{prefix}-inliers": share,
        gated_name(f"{prefix}-inliers"): share * float(np.interp(inliers, (_CHANCE_INLIERS, _SURE_INLIERS), (0, 1))),
    }


def orb(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    """Measure the shares of matches and of inliers of each pair, with ORB keypoints."""

    def compare(ours: Keypoints, theirs: Keypoints) -> Values:
        return ratios("orb", *matched(ours, theirs), min(len(ours[0]), len(theirs[0])))

    return compared(pairs, lambda frames: [keypoints(footage.frames[index]) for index in frames], compare)


def keypoints(pixels: Pixels) -> Keypoints:
    """Return a frame's ORB keypoints. They are found at a fixed width, and their positions are given at twice that."""
    grey = cv2.cvtColor(at_width(pixels, _WIDTH), cv2.COLOR_RGB2GRAY)
    detector = cv2.ORB.create(512, nlevels=4, edgeThreshold=16, patchSize=21, fastThreshold=10)
    points, descriptors = detector.detectAndCompute(grey, None)
    return 2 * np.array([point.pt for point in points], np.float32).reshape(-1, 2), descriptors


def matched(ours: Keypoints, theirs: Keypoints) -> tuple[Array, Array]:
    """Return the points of each frame that match by Lowe's ratio test. Each point of `theirs` is used only once."""
    if ours[1] is None or theirs[1] is None or len(theirs[1]) < 2:
        return ours[0][:0], theirs[0][:0]
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(ours[1], theirs[1], k=2)
    good = sorted(
        (best for best, second in nearest if best.distance < 0.8 * second.distance), key=lambda m: -m.distance
    )
    by_theirs = {match.trainIdx: match.queryIdx for match in good}
    return ours[0][list(by_theirs.values())], theirs[0][list(by_theirs)]
