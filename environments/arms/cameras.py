"""The head camera and the two on the wrists."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._shared.scenes import PAINTS, Layout, Take, Viewpoint
from .kinds import KINDS
from .kinematics import JOINTS, LENS, Array
from .rig import Rig, template_data
from .types import SIDES, Side

HEAD = Viewpoint((0, -0.2, 0.65), pitch=-57, fovy=46)
_WRIST_FOVY = 77.32
"""A focal length of 300 pixels."""
_SCENE = Path(__file__).parent / "scene.xml"
_COLOURS = {name: paint.rgb for name, paint in PAINTS.items()} | {
    "orange": (0.97, 0.48, 0.06),
    "grey": (0.45, 0.47, 0.5),
    "white": (0.95, 0.95, 0.95),
    "brown": (0.48, 0.3, 0.16),
}


@dataclass(frozen=True)
class _Mounted(Viewpoint):
    """It looks along the fingers, however the hand is turned."""

    hand: tuple[float, ...] = ()

    @property
    def axes(self) -> Array:
        return np.asarray(np.reshape(self.hand, (3, 3)) * (1, -1, -1))


def on_wrist(rig: Rig, side: Side) -> Viewpoint:
    hand = rig.axes(f"{side} hand")
    x, y, z = ((rig.pose(side)[:3] + hand @ LENS) / 100).round(4).tolist()
    return _Mounted((x, y, z), fovy=_WRIST_FOVY, hand=tuple((hand.round(4) + 0.0).ravel().tolist()))


def take(rig: Rig, viewpoint: Viewpoint, caption: str = "") -> Take:
    layout = Layout()
    joints = [f"{side} {joint}" for side in SIDES for joint in JOINTS]
    for name, piece in rig.pieces.items():
        layout.put(name, rig.position(name) / 100, _angles(rig.axes(name)), _COLOURS[piece.colour])
        joints += [name] if KINDS[piece.kind].joint else []
    layout.joints = {name: round(float(rig.data.joint(name).qpos[0]), 4) for name in joints}
    return Take(_SCENE, layout, viewpoint, data=template_data(list(rig.pieces.values()), drawn=True), caption=caption)


def _angles(axes: Array) -> Array:
    """About x, y and z in turn. The last is found from the first, which keeps it right for a thing on its side."""
    roll = np.arctan2(axes[2, 1], axes[2, 2])
    sin, cos = np.sin(roll), np.cos(roll)
    pitch = np.arctan2(-axes[2, 0], np.hypot(axes[2, 1], axes[2, 2]))
    yaw = np.arctan2(sin * axes[0, 2] - cos * axes[0, 1], cos * axes[1, 1] - sin * axes[1, 2])
    return np.asarray(np.degrees([roll, pitch, yaw]))
