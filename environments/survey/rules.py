"""The bodies, and the passages that each can take. Lengths are in metres."""

import math
from collections.abc import Iterator
from typing import Literal

from ..tour.rules import SIZES, STAIR_RISE, Body, Passage
from .types import BodyName

Limit = Literal["width", "height", "step"]

BODIES: dict[BodyName, Body] = {
    "wheelchair": Body(0.85, 1.3, 0.0, ("lifts",)),
    "humanoid": Body(0.7, 1.6, 0.25, ("lifts",)),
    "quadruped": Body(0.55, 0.7, 0.4, ()),
    "rover": Body(1.0, 1.0, 0.1, ("lifts",)),
}
MARGIN_SHARES: dict[Limit, float] = {"width": 1.0, "height": 1.0, "step": 0.7}
"""The share of a building's margin that each kind of limit keeps. A sill is photographed from nearer than a lintel."""
SPREAD = 1.3
"""A limit that is made for a body lies between one margin and this many margins from the body's own."""
MESH = 0.1
"""The side of a square of the mat on which a gate stands."""
_DOORWAY = (1.3, 2.05)


class Way(Passage):
    """A passage that may be narrow, or low, or have a sill or a gate. Its first room is on side A."""

    limit: Limit | None = None
    """The one measure that may stop a body."""
    size: float = 0.0
    """The value of that measure."""
    gate: tuple[float, float] | None = None
    """The squares from a gate's inner post to its outer one: to the right along the wall, and out from the wall."""
    shift: tuple[float, float] = (0.0, 0.0)
    """The squares by which a gate's inner post stands off a corner of the mat, in the same directions."""
    offset: float = 0.0
    """How far the passage lies to the right of the middle of its wall, as seen from the first room."""

    @property
    def measures(self) -> dict[Limit, float]:
        """The clear width, the clear height and the highest step."""
        width, height = SIZES[self.opening] if self.climbs else _DOORWAY
        step = STAIR_RISE if self.opening == "stairs" else 0.0
        plain: dict[Limit, float] = {"width": width, "height": height, "step": step}
        return plain | {self.limit: self.size} if self.limit else plain

    @property
    def gap(self) -> float:
        """The distance between the posts of the gate, or infinity if there is none."""
        return MESH * math.hypot(*self.gate) if self.gate else math.inf

    def demands(self, body: Body) -> Iterator[tuple[float, float]]:
        measures = self.measures
        yield body.width, min(measures["width"], self.gap)
        yield body.height, measures["height"]
        yield measures["step"], body.step

    def offset_in(self, room: int) -> float:
        """Return how far the passage lies to the right of the middle of its wall, as seen from `room`."""
        return self.offset if room == self.rooms[0] else -self.offset

    def clearance(self, body: Body) -> float:
        """Return by how much a body clears or misses the gate, or else the limit on the scale of the margin."""
        if self.limit is None:
            return abs(self.gap - body.width)
        return abs(self.size - float(getattr(body, self.limit))) / MARGIN_SHARES[self.limit]

    def is_close_call(self, body: Body, margin: float) -> bool:
        """Return whether a body only just passes, or only just does not."""
        return self.clearance(body) <= SPREAD * margin + 0.002
