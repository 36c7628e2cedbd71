"""The arm's dimensions, and between a gripper's pose and the six joints' angles. In centimetres and degrees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .types import Side

Array = NDArray[Any]
BASES: dict[Side, tuple[float, float, float]] = {"left": (-50, 20, 0), "right": (50, 20, 180)}
"""Each one's x and y, and the way that it faces."""
SHOULDER, UPPER, FORE, DROP, HAND = 18, 35, 33, 6, 14
NEAREST, FURTHEST = 12, 58
"""From the base to the wrist, seen from above."""
JOINTS = ("waist", "shoulder", "elbow", "pitch", "yaw", "tilt", "finger -1", "finger 1")
LENS = (0, -5, 11)
"""Where the wrist camera is from the fingertips, at no yaw or tilt."""
FOR_TEMPLATE = {"shoulder": SHOULDER, "upper": UPPER, "fore": FORE, "drop": DROP, "hand": HAND, "lens": list(LENS)}
_WIDEST_WAIST, _LOWEST_WRIST = np.radians(110), 4


class OutOfReachError(ValueError):
    """The message is for the agent."""


def joints_for(side: Side, poses: Array) -> Array:
    """From rows of x, y, z, yaw, tilt and opening, to rows of `JOINTS` in radians and metres."""
    x, y, z, opening = poses[:, [0, 1, 2, 5]].T
    base_x, base_y, facing = BASES[side]
    yaw, tilt = np.radians(poses[:, 3] - facing), np.radians(poses[:, 4])
    sign, back = np.cos(np.radians(facing)), HAND * np.sin(tilt)
    ahead, across = sign * (x - base_x) + back * np.sin(yaw), sign * (y - base_y) - back * np.cos(yaw)
    out, height, waist = np.hypot(ahead, across), z + HAND * np.cos(tilt), np.arctan2(across, ahead)
    # An arm that was knocked just past a limit may still come back from there.
    if out.max() > max(FURTHEST, out[0]):
        raise OutOfReachError(f"its wrist would be {out.max():.1f} cm from its base, and the most is {FURTHEST}")
    if out.min() < min(NEAREST, out[0]):
        raise OutOfReachError(f"its wrist would come {out.min():.1f} cm from its base, and the least is {NEAREST}")
    if np.abs(waist).max() > max(_WIDEST_WAIST, abs(waist[0])):
        raise OutOfReachError("its wrist would go behind its base")
    if height.min() < min(_LOWEST_WRIST, height[0]):
        raise OutOfReachError("its wrist would hit the table")
    up = height + DROP - SHOULDER
    elbow = -np.arccos(np.clip((out**2 + up**2 - UPPER**2 - FORE**2) / (2 * UPPER * FORE), -1, 1))
    shoulder = np.arctan2(up, out) - np.arctan2(FORE * np.sin(elbow), UPPER + FORE * np.cos(elbow))
    finger = opening / 200
    return np.column_stack([waist, shoulder, elbow, -shoulder - elbow, yaw - waist, tilt, finger, finger])
