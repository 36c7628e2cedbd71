"""The settings, state and action of the scenery."""

import math
from dataclasses import replace

from pydantic import Field

from dualexam.core import Action, Frozen
from dualexam.core.environment import Surveyed

from .generation import PlaceKind
from .rendering import Instant

_METRES_A_SECOND, _DEGREES_A_SECOND = 0.5, 12.0
"""The camera's nominal speeds. They set how much time passes for the flying objects during a move."""


class Move(Action):
    """Move the camera at an even pace. Directions are as it faces when the move begins."""

    forward: float = Field(default=0.0, ge=-20, le=20, description="Metres.")
    right: float = Field(default=0.0, ge=-20, le=20, description="Metres.")
    yaw: float = Field(default=0.0, ge=-360, le=360, description="Degrees to the right.")

    def advance(self, start: Instant, share: float = 1.0, reach: float = 1.0) -> Instant:
        """Return the instant after the fraction `share` of this move's time.

        `reach` is the fraction of the move that the camera really makes.
        """
        view, made = start.viewpoint, share * reach
        x, y, z = (view.eye + view.axes @ (self.right, 0, self.forward) * made).round(6).tolist()
        seconds = max(math.hypot(self.forward, self.right) / _METRES_A_SECOND, abs(self.yaw) / _DEGREES_A_SECOND, 1)
        moved = replace(view, eye=(x, y, z), yaw=view.yaw + self.yaw * made)
        return Instant(start.place, moved, start.seconds + seconds * share)

    def undoes(self, other: "Move") -> bool:
        """Return whether this move goes against an earlier one."""
        return self.forward * other.forward + self.right * other.right + self.yaw * other.yaw < 0


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    kind: PlaceKind = "indoor"


class State(Surveyed):
    """The camera's position and direction, and the landmarks of the place."""

    x: float
    y: float
    yaw: float
