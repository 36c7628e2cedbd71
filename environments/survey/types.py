"""The settings, answer and state of a survey."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from dualexam.core import Finish, Frozen
from dualexam.core.actions import OR_AS_TEXT

BodyName = Literal["wheelchair", "humanoid", "quadruped", "rover"]
Side = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
"""One side of a passage, such as `7A`. It also names the room on that side."""


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    setting: Literal["school", "hotel", "depot"] = "school"
    """The kind of building. Its rooms hold chairs, armchairs or trolleys."""
    floors: int = Field(default=1, ge=1, le=3)
    rooms: int = Field(default=9, ge=4, le=24)
    """The number of rooms on each floor."""
    loops: int = Field(default=3, ge=1, le=12)
    """The most passages that a floor has beyond those that it needs to join its rooms."""
    paints: int = Field(default=1, ge=1, le=6)
    """The number of wall colours."""
    landmark: Literal["furniture", "tube"] = "furniture"
    """What stands in the middle of each room, and tells it from the others."""
    parts: int = Field(default=4, ge=4, le=20)
    """The number of pieces of furniture, from 4 to 6, or of lengths in a tube, from 8 to 20."""
    layouts: int = Field(default=2, ge=1, le=8)
    """The number of basic landmarks, in mirrored pairs. Each other room has a close variant of one of them."""
    differences: int = Field(default=2, ge=1, le=4)
    """The fewest parts in which any two rooms differ. For furniture it is 1 or 2."""
    shut_doors: bool = False
    """Whether every wall has the same shut door, so that a room's photo shows nothing of its passages."""
    take: int = Field(default=1, ge=1)
    """The most passages that the photographer walks through in a row, before the photos jump elsewhere."""
    margin: float = Field(default=0.06, ge=0.014, le=0.07)
    """The least distance between a passage's width or height and any body's, in metres."""
    gates: float = Field(default=0, ge=0, le=1)
    """The share of doorways that have a gate, whose gap runs at a slant, in place of a limit of their own."""
    slant: float = Field(default=30, ge=0, le=40)
    """The angle at which a close-up looks at its passage, in degrees from head-on."""

    @model_validator(mode="after")
    def _numbers_fit(self) -> Self:
        if not 8 <= self.floors * self.rooms <= 24:
            raise ValueError("a building has from 8 to 24 rooms on all its floors together")
        if self.landmark == "furniture" and (self.parts > 6 or self.differences > 2):
            raise ValueError("furniture has at most 6 `parts` and 2 `differences`")
        if self.landmark == "tube" and self.parts < 8:
            raise ValueError("a tube has at least 8 `parts`")
        return self


# A docstring here would become part of the tool's schema.
class Routes(Frozen):
    wheelchair: tuple[Side, ...] = Field(max_length=100)
    humanoid: tuple[Side, ...] = Field(max_length=100)
    quadruped: tuple[Side, ...] = Field(max_length=100)
    rover: tuple[Side, ...] = Field(max_length=100)


class Answer(Finish):
    """Give each body's route, such as ["7A", "12B"], or an empty list if the body cannot reach its goal."""

    answer: Annotated[Routes | None, OR_AS_TEXT] = None


class State(Frozen):
    """The full state, which a spec's conditions can read. Rooms have numbers here that the agent never sees."""

    start: dict[BodyName, int]
    goal: dict[BodyName, int]
    reachable: dict[BodyName, bool]
    room: dict[str, int]
    """The room on each side of each passage."""
    beyond: dict[str, int]
    """The room that is reached by entering a passage from each side."""
    passable: dict[BodyName, list[str]]
    """The sides of the passages that each body can take."""
