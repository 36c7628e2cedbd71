"""The three cameras: one over the near edge of the bench, one low at its side, and one on the wrist."""

from .._shared.scenes import Snapshot, Viewpoint
from ..arms.rendering import on_wrist, snapshot
from ..arms.simulation import Simulation

FIXED = {
    "head": Viewpoint((-0.14, -0.14, 0.5), pitch=-55, fovy=43.6),
    "side": Viewpoint((0.28, 0.2, 0.2), yaw=-90, pitch=-20, fovy=43.6),
}
"""The cameras that never move. Their field of view gives a focal length of 600 pixels."""


def snapshots(sim: Simulation) -> list[Snapshot]:
    """Return what each camera sees now, with its name as the caption."""
    return [snapshot(sim, at, name) for name, at in (FIXED | {"wrist": on_wrist(sim, "left")}).items()]
