"""The head camera and the two wrist cameras, and the pictures that they take."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._shared.scenes import PAINTS, SceneLayout, Snapshot, Viewpoint
from .kinematics import CAMERA_OFFSET, JOINTS, Array
from .simulation import Simulation, template_data
from .types import SIDES, Side

HEAD = Viewpoint((0, -0.2, 0.65), pitch=-57, fovy=46)
_WRIST_FOVY = 77.32
"""The vertical field of view of a wrist camera, in degrees. It gives a focal length of 300 pixels."""
_SCENE = Path(__file__).parent / "scene.xml"
_COLOURS = {name: paint.rgb for name, paint in PAINTS.items()} | {
    "orange": (0.97, 0.48, 0.06),
    "grey": (0.45, 0.47, 0.5),
    "white": (0.95, 0.95, 0.95),
    "brown": (0.48, 0.3, 0.16),
}


@dataclass(frozen=True)
class _WristViewpoint(Viewpoint):
    """The viewpoint of a wrist camera, which looks along the fingers however the hand is turned."""

    hand: tuple[float, ...] = ()
    """The hand's rotation matrix, row by row."""

    @property
    def axes(self) -> Array:
        return np.asarray(np.reshape(self.hand, (3, 3)) * (1, -1, -1))


def on_wrist(sim: Simulation, side: Side) -> Viewpoint:
    """Return the current viewpoint of one arm's wrist camera."""
    hand = sim.axes(f"{side} hand")
    x, y, z = ((sim.pose(side)[:3] + hand @ CAMERA_OFFSET) / 100).round(4).tolist()
    return _WristViewpoint((x, y, z), fovy=_WRIST_FOVY, hand=tuple((hand.round(4) + 0.0).ravel().tolist()))


def snapshot(sim: Simulation, viewpoint: Viewpoint, caption: str = "") -> Snapshot:
    """Return a snapshot of the simulation as it is now."""
    layout = SceneLayout()
    joints = [f"{side} {joint}" for side in SIDES for joint in JOINTS]
    for name, placed in sim.objects.items():
        layout.put(name, sim.position(name) / 100, _euler_angles(sim.axes(name)), _COLOURS[placed.colour])
        if placed.traits.joint:
            joints.append(name)
    layout.joints = {name: round(float(sim.data.joint(name).qpos[0]), 4) for name in joints}
    return Snapshot(
        _SCENE, layout, viewpoint, data=template_data(list(sim.objects.values()), drawn=True), caption=caption
    )


def _euler_angles(axes: Array) -> Array:
    """Convert a rotation matrix to angles about x, y and z, in that order.

    The last angle is computed from the first, which keeps it correct for an object that lies on its side.
    """
    roll = np.arctan2(axes[2, 1], axes[2, 2])
    sin, cos = np.sin(roll), np.cos(roll)
    pitch = np.arctan2(-axes[2, 0], np.hypot(axes[2, 1], axes[2, 2]))
    yaw = np.arctan2(sin * axes[0, 2] - cos * axes[0, 1], cos * axes[1, 1] - sin * axes[1, 2])
    return np.asarray(np.degrees([roll, pitch, yaw]))
