"""Local geometry: how many keypoints match, and how many of the matches one camera move explains."""

from collections.abc import Sequence

import cv2
import numpy as np

from dualexam.media.images import Pixels, at_width
from dualexam.media.poses import Array

from ..pairs import Pair
from ..spec import gated_name
from . import DecodedClip, Values, compared

_LEAST_MATCHES = 8
_BY_CHANCE = 16
"""Seven matches fit some fundamental matrix whatever they are, and RANSAC finds a few more among unrelated frames."""
_WIDTH = 416
Keypoints = tuple[Array, Array | None]


def ratios(prefix: str, ours: Array, theirs: Array, keypoints: int) -> Values:
    """From the matched points in each frame, and the number of keypoints in the frame that has fewer."""
    inliers = 0
    if len(ours) >= _LEAST_MATCHES and np.abs(ours - theirs).max() < 1e-3:
        inliers = len(ours)  # No motion has no fundamental matrix, and is as consistent as can be.
    elif len(ours) >= _LEAST_MATCHES:
        matrix, fits = cv2.findFundamentalMat(ours, theirs, cv2.FM_RANSAC, 3.0, 0.99)
        inliers = 0 if matrix is None else int(np.count_nonzero(fits))
    share = inliers / max(len(ours), 1)
    return {
        f"{prefix}-matches": len(ours) / max(keypoints, 1),
        f"{prefix}-inliers": share,
        gated_name(f"{prefix}-inliers"): share * (inliers >= _BY_CHANCE),
    }


def orb(footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
    def compare(ours: Keypoints, theirs: Keypoints) -> Values:
        return ratios("orb", *matched(ours, theirs), min(len(ours[0]), len(theirs[0])))

    return compared(pairs, lambda frames: [keypoints(footage.frames[index]) for index in frames], compare)


def keypoints(pixels: Pixels) -> Keypoints:
    """At one width, whatever the frame's, with the points given at twice that."""
    grey = cv2.cvtColor(at_width(pixels, _WIDTH), cv2.COLOR_RGB2GRAY)
    detector = cv2.ORB.create(512, nlevels=4, edgeThreshold=16, patchSize=21, fastThreshold=10)
    points, descriptors = detector.detectAndCompute(grey, None)
    return 2 * np.array([point.pt for point in points], np.float32).reshape(-1, 2), descriptors


def matched(ours: Keypoints, theirs: Keypoints) -> tuple[Array, Array]:
    """By Lowe's ratio test, with each of their points used once."""
    if ours[1] is None or theirs[1] is None or len(theirs[1]) < 2:
        return ours[0][:0], theirs[0][:0]
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(ours[1], theirs[1], k=2)
    good = sorted(
        (best for best, second in nearest if best.distance < 0.8 * second.distance), key=lambda m: -m.distance
    )
    by_theirs = {match.trainIdx: match.queryIdx for match in good}
    return ours[0][list(by_theirs.values())], theirs[0][list(by_theirs)]
