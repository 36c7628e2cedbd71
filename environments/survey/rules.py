"""The bodies, and the passages that each can take. Lengths are in metres."""

from collections.abc import Iterator
from typing import Literal

from ..tour.rules import Body, Passage
from .types import BodyName

Limit = Literal["width", "height", "step"]

BODIES: dict[BodyName, Body] = {
    "wheelchair": Body(0.85, 1.3, 0.0, ()),
    "humanoid": Body(0.7, 1.6, 0.25, ()),
    "quadruped": Body(0.55, 0.7, 0.4, ()),
    "rover": Body(1.0, 1.0, 0.1, ()),
}
MARGIN_SHARES: dict[Limit, float] = {"width": 1.0, "height": 1.0, "step": 0.7}
"""The share of a site's margin that each kind of limit keeps. A sill is photographed from nearer than a lintel."""
SPREAD = 1.3
"""A limit that is made for a body lies between one margin and this many margins from the body's own."""
_DOORWAY = (1.3, 2.05)


class Way(Passage):
    """A doorway that is narrow, or low, or has a sill."""

    cell: int
    """The cell of the maze in which it stands."""
    limit: Limit = "width"
    """The one measure that may stop a body."""
    size: float = _DOORWAY[0]
    """The value of that measure."""

    @property
    def measures(self) -> dict[Limit, float]:
        """The clear width, the clear height and the height of the sill."""
        plain: dict[Limit, float] = {"width": _DOORWAY[0], "height": _DOORWAY[1], "step": 0.0}
        return plain | {self.limit: self.size}

    def demands(self, body: Body) -> Iterator[tuple[float, float]]:
        measures = self.measures
        yield body.width, measures["width"]
        yield body.height, measures["height"]
        yield measures["step"], body.step

    def clearance(self, body: Body) -> float:
        """Return by how much a body clears or misses the limit, on the scale of the margin."""
        return abs(self.size - float(getattr(body, self.limit))) / MARGIN_SHARES[self.limit]

    def is_close_call(self, body: Body, margin: float) -> bool:
        """Return whether a body only just passes, or only just does not."""
        return self.clearance(body) <= SPREAD * margin + 0.002
