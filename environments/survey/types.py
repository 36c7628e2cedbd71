"""The settings, answer and state of a survey."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Finish, Frozen
from dualexam.core.actions import OR_AS_TEXT

from .._shared.plans import Size

_CELLS_PER_ROOM = 20
BodyName = Literal["wheelchair", "humanoid", "quadruped", "rover"]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    setting: Literal["garden", "ruin", "depot"] = "garden"
    """The kind of site. Its walls are hedges, stone or steel."""
    size: Size = (16, 10)
    """The width and height of the maze, in cells."""
    rooms: int = Field(default=6, ge=5, le=24)
    """The number of parts into which the doorways divide the maze."""
    loops: int = Field(default=2, ge=1, le=8)
    """The most doorways beyond those that are needed to join the rooms."""
    margin: float = Field(default=0.06, ge=0.03, le=0.07)
    """The least distance between a doorway's width or height and any body's, in metres."""
    slant: float = Field(default=20, ge=0, le=40)
    """The angle at which a close-up looks at its doorway, in degrees from head-on."""

    @model_validator(mode="after")
    def _numbers_fit(self) -> Self:
        if self.size[0] * self.size[1] < _CELLS_PER_ROOM * self.rooms:
            raise ValueError(f"`size` must give each of the `rooms` at least {_CELLS_PER_ROOM} cells")
        return self


# A docstring here would become part of the tool's schema.
class Routes(Frozen):
    wheelchair: tuple[int, ...] = Field(max_length=100)
    humanoid: tuple[int, ...] = Field(max_length=100)
    quadruped: tuple[int, ...] = Field(max_length=100)
    rover: tuple[int, ...] = Field(max_length=100)


class Answer(Finish):
    """Give each body's route, such as [7, 12], or an empty list if the body cannot reach its goal."""

    answer: Annotated[Routes | None, OR_AS_TEXT] = None


class State(Frozen):
    """The full state, which a spec's conditions can read. Rooms have numbers here that the agent never sees."""

    start: dict[BodyName, int]
    goal: dict[BodyName, int]
    reachable: dict[BodyName, bool]
    joins: dict[str, list[int]]
    """The two rooms that each doorway joins, by its number."""
    passable: dict[BodyName, list[int]]
    """The doorways that each body can take."""
