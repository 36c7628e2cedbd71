"""Lays a generated frame over the true scenery, using only what does not move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..core.probes import Box
from ..media.images import Pixels, resize
from .tone import Tone, fit_tone

FAR = 0.3
"""A frame that has moved further than this share of its width has left the viewpoint."""
_MIN_MATCHES = 12
_MIN_TRACKED = 0.3
"""The share of the scenery's corners in view that must agree on one warp."""
_MIN_LIKENESS = 0.5
"""The correlation with the static scenery under which the scene counts as lost."""
_MIN_SHARED = 0.15
"""The share of the static scenery that must be in the frame."""
_BLACK = 16
_SMALL = 4
"""Colours and likeness are compared at this fraction of the size, where blur and compression no longer matter."""


@dataclass(frozen=True)
class Aligned:
    pixels: Pixels
    """In the scenery's geometry and colours."""
    in_view: Pixels
    """True where the generated frame had pixels."""
    drift: float
    """How far the warp moves the frame's corners on average, as a share of its width."""
    warp: tuple[float, ...] = ()
    """The homography, row by row, from the scenery to the frame, with both as unit squares."""
    tone: Tone | None = None

    def alike(self, frame: Pixels, width: int, height: int) -> Pixels:
        """Another frame of the same clip, laid over the scenery as this one is, at this size."""
        warp = np.diag([*frame.shape[1::-1], 1]) @ np.reshape(self.warp, (3, 3)) @ np.diag([1 / width, 1 / height, 1])
        laid = cv2.warpPerspective(frame, warp, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return self.tone(laid) if self.tone else laid


class Scenery:
    """A true frame's static part, with its features found once."""

    def __init__(self, pixels: Pixels, moving: Sequence[Box]) -> None:
        self.height, self.width = pixels.shape[:2]
        static = np.full((self.height, self.width), 255, np.uint8)
        for left, top, width, height in moving:
            static[max(top, 0) : top + height, max(left, 0) : left + width] = 0
        # Blanked, so that no descriptor or tracking window can depend on what the moving regions showed.
        self._grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        self._grey[static == 0] = np.median(self._grey[static == 0]) if moving else 0
        inner = cv2.erode(static, np.ones((15, 15), np.uint8))
        self._points, self._descriptors = _features(self._grey, inner)
        self._corners = cv2.goodFeaturesToTrack(self._grey, 250, 0.03, 10, mask=inner)
        self._small = self._shrink(pixels)
        self._static = self._shrink(inner) == 255

    def align(self, frame: Pixels) -> Aligned | None:
        """None if the scene is lost."""
        if self._descriptors is None or self._corners is None:
            raise ValueError("the scenery has no static features to align with")
        whole, (left, top, width, height) = frame.shape, _inside_bars(frame)
        crop = np.array([[width / whole[1], 0, left / whole[1]], [0, height / whole[0], top / whole[0]], [0, 0, 1]])
        found = []
        for scaled in self._scalings(frame[top : top + height, left : left + width]):
            grey = cv2.cvtColor(scaled, cv2.COLOR_RGB2GRAY)
            rough = self._match(grey)
            warp = None if rough is None else self._refine(grey, rough)
            if warp is not None and (aligned := self._apply(scaled, warp, crop)):
                found.append(aligned)
                # A cropped frame also aligns as a stretched one, and then seems to have moved.
                if aligned.drift <= FAR:
                    break
        return min(found, key=lambda each: each.drift, default=None)

    def _scalings(self, frame: Pixels) -> Iterator[Pixels]:
        """A frame of another shape was either stretched to it, or padded or cropped."""
        yield resize(frame, self.width, self.height)
        height, width = frame.shape[:2]
        across, down = self.width / width, self.height / height
        if 1.02 < max(across, down) / min(across, down) < 5:
            for scale in (across, down):
                yield resize(frame, round(width * scale), round(height * scale))

    def _match(self, grey: Pixels) -> Pixels | None:
        points, descriptors = _features(grey, None)
        if descriptors is None or len(descriptors) < _MIN_MATCHES:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(self._descriptors, descriptors, k=2)
        good = [best for best, second in pairs if best.distance < 0.85 * second.distance]
        if len(good) < _MIN_MATCHES:
            return None
        here, there = self._points[[m.queryIdx for m in good]], points[[m.trainIdx for m in good]]
        # An affine fit holds up where the matches are bunched; tracking then finds the perspective.
        affine, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=5.0)
        if affine is None or inliers.sum() < _MIN_MATCHES or not 0.1 < np.linalg.det(affine[:, :2]) < 10:
            return None
        is_upright = affine[0, 0] > abs(affine[1, 0]) and affine[1, 1] > abs(affine[0, 1])
        return np.vstack([affine, [0, 0, 1]]) if is_upright else None

    def _refine(self, grey: Pixels, rough: Pixels) -> Pixels | None:
        warped = self._warp(grey, rough)
        seen = self._shared(self._in_view(grey, rough), self._shrink(warped))
        if not seen.any():
            return None
        ours, theirs = self._shrink(self._grey)[seen], self._shrink(warped)[seen]
        gain = ours.std() / max(theirs.std(), 1.0)  # Tracking assumes equal brightness.
        warped = cv2.addWeighted(warped, gain, warped, 0, ours.mean() - gain * theirs.mean())
        columns, rows = np.minimum(self._corners[:, 0] // _SMALL, np.array(seen.shape[::-1]) - 1).astype(int).T
        corners = self._corners[seen[rows, columns]]
        if len(corners) < _MIN_MATCHES:
            return None
        moved, found, _ = cv2.calcOpticalFlowPyrLK(self._grey, warped, corners, corners.copy(), None, None, (15, 15), 2)
        tracked = found.ravel() == 1
        if tracked.sum() < _MIN_MATCHES:
            return None
        correction, inliers = cv2.findHomography(corners[tracked], moved[tracked], cv2.RANSAC, 2.0)
        if correction is None or inliers.sum() < max(_MIN_MATCHES, _MIN_TRACKED * len(corners)):
            return None
        return np.asarray(rough @ correction)

    def _apply(self, frame: Pixels, warp: Pixels, crop: Pixels) -> Aligned | None:
        pixels, in_view = self._warp(frame, warp), self._in_view(frame, warp)
        small = self._shrink(pixels)
        seen = self._shared(in_view, small.max(2))
        if seen.sum() < max(_MIN_MATCHES, _MIN_SHARED * self._static.sum()):
            return None
        ours, theirs = self._small[seen].astype(np.float32), small[seen].astype(np.float32)
        covariance = ((ours - ours.mean(0)) * (theirs - theirs.mean(0))).mean(0)
        if (covariance / np.maximum(theirs.std(0), 1.0) / np.maximum(ours.std(0), 1.0)).mean() < _MIN_LIKENESS:
            return None
        tone = fit_tone(small[seen], self._small[seen])
        corners = np.array([[[0, 0], [self.width, 0], [self.width, self.height], [0, self.height]]], np.float64)
        centring = (np.array(frame.shape[1::-1]) - [self.width, self.height]) / 2
        distances = np.linalg.norm(cv2.perspectiveTransform(corners, warp) - corners - centring, axis=2)
        drift = float(distances.mean() / self.width)
        unit = (
            crop @ np.diag([1 / frame.shape[1], 1 / frame.shape[0], 1]) @ warp @ np.diag([self.width, self.height, 1])
        )
        return Aligned(tone(pixels), in_view > 0, drift, tuple(map(float, unit.ravel())), tone)

    def _shared(self, in_view: Pixels, brightness: Pixels) -> Pixels:
        """The static pixels that the frame has. A move may uncover a black border, which is not among them."""
        is_void = cv2.dilate(
            ((brightness < _BLACK) & (self._small.max(2) > 3 * _BLACK)).view(np.uint8), np.ones((3, 3))
        )
        return np.asarray(self._static & (self._shrink(in_view) == 255) & (is_void == 0))

    def _warp(self, pixels: Pixels, warp: Pixels) -> Pixels:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(pixels, warp, (self.width, self.height), flags=flags)

    def _in_view(self, frame: Pixels, warp: Pixels) -> Pixels:
        return self._warp(np.full(frame.shape[:2], 255, np.uint8), warp)

    def _shrink(self, pixels: Pixels) -> Pixels:
        return resize(pixels, self.width // _SMALL, self.height // _SMALL)


def _inside_bars(frame: Pixels) -> Box:
    """The picture, without the plain black or white bars of a letterbox."""
    spans = []
    for lines in (frame[::8].swapaxes(0, 1), frame[:, ::8]):
        flat = lines.reshape(len(lines), -1)
        is_bar = (flat.max(1) < _BLACK) | (flat.min(1) > 255 - _BLACK / 2)
        bar = min(int(is_bar.argmin()), int(is_bar[::-1].argmin()), len(lines) // 3)
        spans.append((bar, len(lines) - 2 * bar))
    (left, width), (top, height) = spans
    return left, top, width, height


def _features(grey: Pixels, mask: Pixels | None) -> tuple[Pixels, Pixels]:
    """ORB at half size, with the points given at full size."""
    width, height = grey.shape[1] // 2, grey.shape[0] // 2
    orb = cv2.ORB.create(600 if mask is not None else 1500, nlevels=4, edgeThreshold=16, patchSize=21, fastThreshold=12)
    small_mask = None if mask is None else resize(mask, width, height)
    keypoints, descriptors = orb.detectAndCompute(resize(grey, width, height), small_mask)
    return np.array([point.pt for point in keypoints], np.float32).reshape(-1, 2) * 2 + 0.5, descriptors
