"""Lays a later frame over an earlier one, and tells whether both show the same view."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from dualexam.media.images import Pixels, resize
from dualexam.media.poses import Array

from .similarity.geometry import Keypoints, matched

IN_PLACE = 0.03
"""The largest drift, as a share of the frame's width, at which a view is still in place."""
AGREED = 0.08
"""The share of its keypoints that must match for a frame to count as the same view."""
_MOST_DRIFT = 0.2
"""The most drift of a view that is back. Real generators end up to 0.14 away."""
_LEAST_INLIERS = 14
_LEAST_PEAK = 0.05
_SAME_TEXTURE = 0.03
"""The share of a frame that must have exactly the same texture for it to count as the same view."""
_CELL_SIDE, _CELL_LIKENESS = 16, 0.75
_THUMBNAIL_SIZE = 104, 60


class Alignment(NamedTuple):
    """How a later frame lies over an earlier one."""

    warp: Array
    """The homography from the earlier frame's pixels to the later one's."""
    agreed: float
    """The share of the earlier frame's keypoints that one warp carries to their matches."""
    drift: float | None
    """How far off the view is, as a share of the frame's width. It is None if the frames cannot be aligned."""
    texture: float = 0.0
    """The share of the frame whose texture is the same. If every thing has changed, the ground's may still be."""

    @property
    def is_in_place(self) -> bool:
        """Whether the frames can be aligned, and need hardly any warp for it."""
        return self.drift is not None and self.drift <= IN_PLACE

    @property
    def is_recognised(self) -> bool:
        """Whether keypoints or texture show that the later frame has the earlier one's view."""
        is_near = self.drift is not None and self.drift <= _MOST_DRIFT
        return is_near and (self.agreed >= AGREED or self.texture >= _SAME_TEXTURE)


def align(ours: Pixels, theirs: Pixels, known: Keypoints, found: Keypoints) -> Alignment:
    """Align two grey frames, given their keypoints. Things that moved can mislead one method, so several compete."""
    height, width = ours.shape
    here, there = (points * width / 832 for points in matched(known, found))
    warps, agreed = list(_by_phase(ours, theirs)), 0.0
    if len(here) >= _LEAST_INLIERS:
        affine, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=3)
        if affine is not None and inliers.sum() >= _LEAST_INLIERS:
            agreed, homography = int(inliers.sum()) / len(known[0]), cv2.findHomography(here, there, cv2.RANSAC, 3)[0]
            warps += [np.vstack([affine, (0, 0, 1)]), *([] if homography is None else [homography])]
    detail, still = _detail(ours), np.eye(3)
    fits = [(_same_texture(detail, _detail(laid_over(theirs, warp)[0])), warp) for warp in warps]
    if (unmoved := _same_texture(detail, _detail(theirs))) >= _SAME_TEXTURE:
        fits.insert(0, (unmoved, still))
    if not fits:
        return Alignment(still, 0.0, None)
    texture, warp = max(fits, key=lambda fit: fit[0] + 0.2 * _same_edges(ours, theirs, fit[1]))
    corners = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], float)
    drift = np.linalg.norm(cv2.perspectiveTransform(corners, warp) - corners, axis=2).mean() / width
    return Alignment(warp, agreed, float(drift), texture)


def laid_over(later: Pixels, warp: Array) -> tuple[Pixels, Array]:
    """Return a later frame in the coordinates of the earlier one, and the mask of the pixels that it covers."""
    size, flags = later.shape[1::-1], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    covered = cv2.warpPerspective(np.full(later.shape[:2], 255, np.uint8), warp, size, flags=flags) == 255
    return cv2.warpPerspective(later, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), covered


def edges_of(grey: Pixels) -> Array:
    """Return a thumbnail's fine detail as a unit vector. Faint texture, such as the ground's, counts in full."""
    small = resize(grey, *_THUMBNAIL_SIZE).astype(np.float32)
    detail = np.tanh((small - cv2.blur(small, (3, 3))) / 2).ravel()
    return np.asarray(detail / max(float(np.linalg.norm(detail)), 1e-6))


def _same_edges(ours: Pixels, theirs: Pixels, warp: Array) -> float:
    laid, covered = laid_over(theirs, warp)
    return float(edges_of(ours) @ edges_of(laid)) * min(1.0, 2 * float(covered.mean()))


def _detail(grey: Pixels) -> Array:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (5, 5), 0.7)
    return np.asarray(smooth - cv2.blur(smooth, (7, 7)))


def _same_texture(ours: Array, theirs: Array) -> float:
    """Return the share of cells whose detail matches here, and not also a little aside, as a horizon's would."""

    def by_cell(values: Array) -> Array:
        return resize(values, values.shape[1] // _CELL_SIDE, values.shape[0] // _CELL_SIDE)

    energy = np.maximum(by_cell(ours * ours), by_cell(theirs * theirs)) + 0.05
    here = by_cell(ours * theirs) / energy
    aside = np.max([by_cell(ours * np.roll(theirs, 5, axis)) for axis in (0, 1)], axis=0) / energy
    return float(np.mean((here > _CELL_LIKENESS) & (aside < here - 0.3)))


def _by_phase(first: Pixels, later: Pixels) -> Iterator[Array]:
    """Yield the small shifts that phase correlation finds."""
    size = 312, max(2, round(312 * first.shape[0] / first.shape[1]))
    ours, theirs = (resize(each, *size).astype(np.float32) for each in (first, later))
    window = cv2.createHanningWindow(size, cv2.CV_32F)
    cross = np.fft.rfft2(ours * window) * np.fft.rfft2(theirs * window).conj()
    if np.fft.irfft2(cross / (np.abs(cross) + 1e-9))[0, 0] >= _LEAST_PEAK:
        yield np.eye(3)
    (x, y), peak = cv2.phaseCorrelate(ours, theirs, window)
    if peak >= _LEAST_PEAK and np.hypot(x, y) <= IN_PLACE * size[0]:
        scale = first.shape[1] / size[0]
        yield np.array([[1, 0, x * scale], [0, 1, y * scale], [0, 0, 1]])
