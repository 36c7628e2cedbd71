"""A rendered picture whose parts can be replaced, and the filters that finish it."""

import cv2
import numpy as np

from dualexam.core.probes import Box
from dualexam.media.images import Pixels

_REACH = 11
"""The distance over which the filters let one pixel affect another, in pixels."""
_CELL = 16
"""The side of the squares by which changes are remembered, in pixels."""


class Picture:
    """The colours and the depth map that OpenGL drew. The filters run again only around the parts that changed."""

    def __init__(self, width: int, height: int) -> None:
        self.size = (width, height)
        self.colours = np.empty((height, width, 3), np.uint8)
        self.nearness = np.empty((height, width), np.float32)
        """The depth map, in which nearer pixels have larger values."""
        self._finished = np.empty_like(self.colours)
        self._is_stale = np.zeros((-(-height // _CELL), -(-width // _CELL)), np.uint8)

    def replace(self, box: Box, colours: Pixels, nearness: Pixels) -> None:
        """Replace one box of the picture."""
        self.colours[_around(box, 0)], self.nearness[_around(box, 0)] = colours, nearness
        left, top, width, height = box
        self._is_stale[top // _CELL : -(-(top + height) // _CELL), left // _CELL : -(-(left + width) // _CELL)] = 1

    def finished(self) -> Pixels:
        """Return the picture with soft contact shadows and smooth edges. A later call may change the same array."""
        for box in (cv2.connectedComponentsWithStats(self._is_stale)[2][1:, :4] * _CELL).tolist():
            read, (rows, columns) = _around(box, 2 * _REACH), _around(box, _REACH)
            filtered = _filtered(self.colours[read], self.nearness[read])
            top, left = read[0].start, read[1].start
            self._finished[rows, columns] = filtered[
                rows.start - top : rows.stop - top, columns.start - left : columns.stop - left
            ]
        self._is_stale[:] = 0
        return self._finished


def _around(box: Box, margin: int) -> tuple[slice, slice]:
    """Return the rows and the columns of a box with a margin."""
    left, top, width, height = box
    return slice(max(top - margin, 0), top + height + margin), slice(max(left - margin, 0), left + width + margin)


def _filtered(pixels: Pixels, nearness: Pixels) -> Pixels:
    """Darken what lies just behind an object, to imitate ambient occlusion, and smooth jagged edges."""
    nearness = nearness + 1e-5
    behind = cv2.blur(cv2.blur(nearness, (9, 9)), (9, 9)) / nearness - 1
    gap = cv2.blur(cv2.dilate(nearness, np.ones((17, 17), np.uint8)), (5, 5)) / nearness - 1
    shade = 1 - 0.3 * np.clip(behind * 90, 0, 1) * np.clip(1 - gap * 7, 0, 1)
    shaded = cv2.multiply(pixels, cv2.cvtColor(shade, cv2.COLOR_GRAY2RGB), dtype=cv2.CV_8U)
    return cv2.GaussianBlur(shaded, (3, 3), 0.55)
