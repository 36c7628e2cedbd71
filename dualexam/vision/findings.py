"""What is wrong in a frame or a clip besides its facts, and where."""

from typing import TYPE_CHECKING

from pydantic import Field

from ..core import Frozen
from ..core.grade import FailureType, Outline

if TYPE_CHECKING:
    from ..media.images import Pixels

TILES = (8, 6)
"""The columns and rows of the grid by which added objects and changed scenery are counted."""
WHOLE_FRAME: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))


class Finding(Frozen):
    type: FailureType
    note: str
    regions: tuple[Outline, ...] = ()
    """In the true frame."""
    tiles: tuple[int, ...] = ()
    """Of the grid, row by row, for an added object or changed scenery."""
    paths: tuple[str, ...] = ()
    """The facts that probes read from the same thing. If one of them is wrong, this may be the same fault again."""
    frame: int | None = Field(default=None, exclude_if=lambda frame: frame is None)
    """Its index in the clip, if it is not the step's last frame that shows it."""


def outlines_of(mask: "Pixels") -> tuple[Outline, ...]:
    """Return simple polygons around the largest patches of a mask."""
    import cv2
    import numpy as np

    contours, _ = cv2.findContours(
        cv2.dilate(mask, np.ones((5, 5), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    height, width = mask.shape
    polygons = (cv2.approxPolyDP(each, 1.5, True)[:, 0] for each in sorted(contours, key=cv2.contourArea)[:-9:-1])
    return tuple(
        tuple((round((x + 0.5) / width, 3), round((y + 0.5) / height, 3)) for x, y in polygon.tolist())
        for polygon in polygons
    )


def tiles_of(mask: "Pixels") -> tuple[int, ...]:
    """Return the tiles of the grid that a mask touches."""
    import numpy as np

    rows, columns = np.nonzero(mask)
    across, down = TILES
    return tuple(np.unique(rows * down // mask.shape[0] * across + columns * across // mask.shape[1]).tolist())
