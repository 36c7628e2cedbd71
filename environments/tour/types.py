"""The settings, answer and state of a tour."""

from typing import Annotated, Literal

from pydantic import Field

from dualexam.core import Finish, Frozen
from dualexam.core.actions import OR_AS_TEXT

BodyName = Literal["human", "wheelchair", "humanoid", "quadruped", "sweeper"]
Edge = tuple[int, int]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    floors: int = Field(default=1, ge=1, le=3)


# The answer for one body. A docstring here or on `Claims` would become part of the tool's schema.
class Claim(Frozen):
    reachable: bool
    route: tuple[int, ...] = Field(
        default=(), max_length=100, description="If reachable: each place in order, the start and the goal included."
    )


# The answers for all five bodies.
class Claims(Frozen):
    human: Claim
    wheelchair: Claim
    humanoid: Claim
    quadruped: Claim
    sweeper: Claim


class Answer(Finish):
    """Say for each body whether it can get from the start to the goal, and by which route."""

    answer: Annotated[Claims | None, OR_AS_TEXT] = None


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    start: int
    goal: int
    edges: list[Edge]
    """Every passage as a pair of place numbers, in both directions."""
    passable: dict[BodyName, list[Edge]]
    reachable: dict[BodyName, bool]
