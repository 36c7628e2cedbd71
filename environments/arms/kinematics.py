"""The dimensions of an arm, and its inverse kinematics. Lengths are in centimetres and angles in degrees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .types import Side

Array = NDArray[Any]
BASES: dict[Side, tuple[float, float, float]] = {"left": (-50, 20, 0), "right": (50, 20, 180)}
"""The x and y of each arm's base, and the direction in which it faces."""
SHOULDER, UPPER_ARM, FOREARM, DROP, HAND = 18, 35, 33, 6, 14
"""The height of the shoulder, and the lengths of the upper arm, the forearm, the drop to the wrist and the hand."""
MIN_REACH, MAX_REACH = 12, 58
"""The smallest and largest horizontal distance from the base to the wrist."""
JOINTS = ("waist", "shoulder", "elbow", "pitch", "yaw", "tilt", "finger -1", "finger 1")
CAMERA_OFFSET = (0, -5, 11)
"""The offset of the wrist camera from the fingertips, when yaw and tilt are 0."""
FOR_TEMPLATE = {
    "shoulder": SHOULDER,
    "upper": UPPER_ARM,
    "fore": FOREARM,
    "drop": DROP,
    "hand": HAND,
    "lens": list(CAMERA_OFFSET),
}
_MAX_WAIST_ANGLE, _MIN_WRIST_HEIGHT = np.radians(110), 4


class OutOfReachError(ValueError):
    """Raised when an arm cannot reach a pose. The message is shown to the agent."""


def joints_for(side: Side, poses: Array) -> Array:
    """Return the joint values for a path of gripper poses, or raise `OutOfReachError`.

    Each row of `poses` holds x, y, z, yaw, tilt and opening. Each row of the result holds `JOINTS`, in radians and
    metres.
    """
    x, y, z, opening = poses[:, [0, 1, 2, 5]].T
    base_x, base_y, facing = BASES[side]
    yaw, tilt = np.radians(poses[:, 3] - facing), np.radians(poses[:, 4])
    sign, back = np.cos(np.radians(facing)), HAND * np.sin(tilt)
    ahead, across = sign * (x - base_x) + back * np.sin(yaw), sign * (y - base_y) - back * np.cos(yaw)
    out, height, waist = np.hypot(ahead, across), z + HAND * np.cos(tilt), np.arctan2(across, ahead)
    # An arm that was knocked just past a limit may still come back from there.
    if out.max() > max(MAX_REACH, out[0]):
        raise OutOfReachError(f"its wrist would be {out.max():.1f} cm from its base, and the most is {MAX_REACH}")
    if out.min() < min(MIN_REACH, out[0]):
        raise OutOfReachError(f"its wrist would come {out.min():.1f} cm from its base, and the least is {MIN_REACH}")
    if np.abs(waist).max() > max(_MAX_WAIST_ANGLE, abs(waist[0])):
        raise OutOfReachError("its wrist would go behind its base")
    if height.min() < min(_MIN_WRIST_HEIGHT, height[0]):
        raise OutOfReachError("its wrist would hit the table")
    up = height + DROP - SHOULDER
    elbow = -np.arccos(np.clip((out**2 + up**2 - UPPER_ARM**2 - FOREARM**2) / (2 * UPPER_ARM * FOREARM), -1, 1))
    shoulder = np.arctan2(up, out) - np.arctan2(FOREARM * np.sin(elbow), UPPER_ARM + FOREARM * np.cos(elbow))
    finger = opening / 200
    return np.column_stack([waist, shoulder, elbow, -shoulder - elbow, yaw - waist, tilt, finger, finger])
