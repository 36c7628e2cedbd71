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
    pieces: int = Field(default=4, ge=4, le=6)
    """The number of pieces of furniture in each room."""
    layouts: int = Field(default=2, ge=1, le=8)
    """The number of patterns in which the pieces stand. Rooms with one pattern differ in how their pieces face."""
    differences: int = Field(default=2, ge=1, le=2)
    """The fewest pieces in which any two rooms differ."""
    take: int = Field(default=1, ge=1)
    """The most passages that the photographer walks through in a row, before the photos jump elsewhere."""
    margin: float = Field(default=0.06, ge=0.04, le=0.09)
    """The least distance between a passage's width or height and any body's, in metres."""
    slant: float = Field(default=30, ge=0, le=40)
    """The angle at which a close-up looks at its passage, in degrees from head-on."""

    @model_validator(mode="after")
    def _size_fits(self) -> Self:
        if not 8 <= self.floors * self.rooms <= 24:
            raise ValueError("a building has from 8 to 24 rooms on all its floors together")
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
