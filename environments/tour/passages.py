"""The ways between two places, and the bodies that may take them. Lengths are in metres."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from dualexam.core import Frozen

from .types import BodyName

Skill = Literal["doors", "lifts", "ladders"]
Opening = Literal["doorway", "narrow", "hatch", "gap", "stairs", "lift", "ladder"]
Threshold = Literal["flat", "sill", "ramped sill", "barrier", "steps", "ramp", "ledge"]

RAISED = 0.3
"""How far a raised room lies above the others of its floor."""
MARGIN = 1.25
"""What a body clears, or is blocked by, differs from its own limit by at least this factor."""
SIZES: dict[Opening, tuple[float, float]] = {
    "doorway": (1.2, 2.05),
    "narrow": (0.55, 2.05),
    "hatch": (0.95, 0.95),
    "gap": (0.95, 0.26),
    "stairs": (2.3, 2.3),
    "lift": (1.2, 2.05),
    "ladder": (1.2, 2.05),
}
"""Width and height."""
RISES: dict[Threshold, float] = {"sill": 0.13, "barrier": 0.42, "steps": RAISED / 2, "ledge": RAISED}
"""The highest step that it takes."""
STAIR_RISE = 0.15


class Body(NamedTuple):
    width: float
    height: float
    step: float
    skills: tuple[Skill, ...]


BODIES: dict[BodyName, Body] = {
    "human": Body(0.42, 1.6, 0.6, ("doors", "lifts", "ladders")),
    "wheelchair": Body(0.75, 1.35, 0.02, ("doors", "lifts")),
    "humanoid": Body(0.72, 1.6, 0.21, ("doors", "lifts")),
    "quadruped": Body(0.36, 0.6, 0.21, ()),
    "sweeper": Body(0.34, 0.11, 0.02, ("lifts",)),
}


class Passage(Frozen):
    rooms: tuple[int, int]
    """By index, the lower first."""
    side: int
    """The wall of the first room that it is in, clockwise from north."""
    opening: Opening
    threshold: Threshold = "flat"
    door: Literal["none", "open", "shut"] = "none"

    @property
    def climbs(self) -> bool:
        """Whether it joins two floors, through a shaft behind the same wall of both rooms."""
        return self.opening in ("stairs", "lift", "ladder")

    @property
    def changes_level(self) -> bool:
        """Whether its second room is raised."""
        return self.threshold in ("steps", "ramp", "ledge")

    def side_in(self, room: int) -> int:
        return self.side if self.climbs or room == self.rooms[0] else (self.side + 2) % 4

    def other(self, room: int) -> int:
        return sum(self.rooms) - room

    def demands(self, body: Body) -> Iterator[tuple[float, float]]:
        """Pairs of what is needed and what there is."""
        width, height = SIZES[self.opening]
        yield body.width, width / 2 if self.opening == "stairs" else width
        yield body.height, height
        yield STAIR_RISE if self.opening == "stairs" else RISES.get(self.threshold, 0.0), body.step

    @property
    def upstand(self) -> float:
        """What stands in the opening, above the higher floor."""
        kind = "sill" if self.threshold == "ramped sill" else self.threshold
        return RISES[kind] if kind in ("sill", "barrier") else 0.0

    def admits(self, body: Body) -> bool:
        needs = {"doors": self.door == "shut", "lifts": self.opening == "lift", "ladders": self.opening == "ladder"}
        has_skills = all(skill in body.skills for skill, is_needed in needs.items() if is_needed)
        return has_skills and all(needed <= given for needed, given in self.demands(body))

    def is_plain_for(self, body: Body) -> bool:
        """Whether the eye can tell: one thing blocks it by the margin, or all clear it by that."""
        ratios = [needed / given for needed, given in self.demands(body)]
        return max(ratios) >= MARGIN or max(ratios) <= 1 / MARGIN
