"""The bodies, and the passages that each can take. Lengths are in metres."""

from collections.abc import Iterator
from typing import Literal

from ..tour.rules import SIZES, STAIR_RISE, Body, Passage
from .types import BodyName

Limit = Literal["width", "height", "step"]

BODIES: dict[BodyName, Body] = {
    "wheelchair": Body(0.8, 1.3, 0.0, ("lifts",)),
    "humanoid": Body(0.6, 1.6, 0.25, ("lifts",)),
    "quadruped": Body(0.4, 0.7, 0.4, ()),
    "rover": Body(1.0, 1.0, 0.1, ("lifts",)),
}
MARGIN_SHARES: dict[Limit, float] = {"width": 1.0, "height": 1.0, "step": 0.7}
"""The share of a building's margin that each kind of limit keeps. A sill is photographed from nearer than a lintel."""
_DOORWAY = (1.3, 2.05)


class Way(Passage):
    """A passage that may be narrow, or low, or have a sill. Its first room is on side A."""

    limit: Limit | None = None
    """The one measure that may stop a body."""
    size: float = 0.0
    """The value of that measure."""
    offset: float = 0.0
    """How far the passage lies to the right of the middle of its wall, as seen from the first room."""

    @property
    def measures(self) -> dict[Limit, float]:
        """The clear width, the clear height and the highest step."""
        width, height = SIZES[self.opening] if self.climbs else _DOORWAY
        step = STAIR_RISE if self.opening == "stairs" else 0.0
        plain: dict[Limit, float] = {"width": width, "height": height, "step": step}
        return plain | {self.limit: self.size} if self.limit else plain

    def demands(self, body: Body) -> Iterator[tuple[float, float]]:
        measures = self.measures
        yield body.width, measures["width"]
        yield body.height, measures["height"]
        yield measures["step"], body.step

    def offset_in(self, room: int) -> float:
        """Return how far the passage lies to the right of the middle of its wall, as seen from `room`."""
        return self.offset if room == self.rooms[0] else -self.offset

    def clearance(self, body: Body) -> float:
        """Return by how much a body clears the limit or misses it, on the scale of the margin, or else infinity."""
        if self.limit is None:
            return float("inf")
        return abs(self.size - float(getattr(body, self.limit))) / MARGIN_SHARES[self.limit]
