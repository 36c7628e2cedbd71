"""The passages between rooms, and the rules for which bodies can take them. Lengths are in metres."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from dualexam.core import Frozen

from .types import BodyName

Skill = Literal["doors", "lifts", "ladders"]
OpeningKind = Literal["doorway", "narrow", "hatch", "gap", "stairs", "lift", "ladder"]
Threshold = Literal["flat", "sill", "ramped sill", "barrier", "steps", "ramp", "ledge"]

RAISED = 0.3
"""The height of a raised room above the other rooms of its floor."""
MARGIN = 1.25
"""The smallest factor between a body's limit and the size of anything that it clears or is blocked by."""
SIZES: dict[OpeningKind, tuple[float, float]] = {
    "doorway": (1.2, 2.05),
    "narrow": (0.55, 2.05),
    "hatch": (0.95, 0.95),
    "gap": (0.95, 0.26),
    "stairs": (2.3, 2.3),
    "lift": (1.2, 2.05),
    "ladder": (1.2, 2.05),
}
"""The width and height of each kind of opening."""
RISES: dict[Threshold, float] = {"sill": 0.13, "barrier": 0.42, "steps": RAISED / 2, "ledge": RAISED}
"""The highest step that a body must climb to cross each kind of threshold."""
STAIR_RISE = 0.15


class Body(NamedTuple):
    """The size of a person or robot, the highest step that it can climb, and its skills."""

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
    """A way between two rooms."""

    rooms: tuple[int, int]
    """The indices of the two rooms, with the lower room first."""
    side: int
    """The wall of the first room that the passage is in, counted clockwise from north."""
    opening: OpeningKind
    threshold: Threshold = "flat"
    door: Literal["none", "open", "shut"] = "none"

    @property
    def climbs(self) -> bool:
        """True if the passage joins two floors, through a shaft behind the same wall of both rooms."""
        return self.opening in ("stairs", "lift", "ladder")

    @property
    def changes_level(self) -> bool:
        """True if the second room is raised above the first."""
        return self.threshold in ("steps", "ramp", "ledge")

    def side_in(self, room: int) -> int:
        """Return the wall of `room` that the passage is in."""
        return self.side if self.climbs or room == self.rooms[0] else (self.side + 2) % 4

    def other(self, room: int) -> int:
        """Return the room at the other end."""
        return sum(self.rooms) - room

    def demands(self, body: Body) -> Iterator[tuple[float, float]]:
        """Yield what is needed and what is available, for the width, the height and the step."""
        width, height = SIZES[self.opening]
        yield body.width, width / 2 if self.opening == "stairs" else width
        yield body.height, height
        yield STAIR_RISE if self.opening == "stairs" else RISES.get(self.threshold, 0.0), body.step

    @property
    def upstand(self) -> float:
        """The height of the sill or barrier in the opening, above the higher floor."""
        kind = "sill" if self.threshold == "ramped sill" else self.threshold
        return RISES[kind] if kind in ("sill", "barrier") else 0.0

    def admits(self, body: Body) -> bool:
        """Return whether a body can take this passage."""
        needs = {"doors": self.door == "shut", "lifts": self.opening == "lift", "ladders": self.opening == "ladder"}
        has_skills = all(skill in body.skills for skill, is_needed in needs.items() if is_needed)
        return has_skills and all(needed <= given for needed, given in self.demands(body))

    def is_clear_cut_for(self, body: Body) -> bool:
        """Return whether the answer can be judged by eye: one limit blocks by `MARGIN`, or all clear by it."""
        ratios = [needed / given for needed, given in self.demands(body)]
        return max(ratios) >= MARGIN or max(ratios) <= 1 / MARGIN
