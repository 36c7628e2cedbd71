"""The settings, action and state of the dexterity jobs. Lengths are in centimetres and angles in degrees."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Action, Frozen

from ..arms import types as arms

TaskName = Literal[
    "sorter", "packing", "sockets", "hidden-weight", "perch", "overhang", "unload", "wire", "gates", "slalom", "thicket"
]
COUNTS: dict[TaskName, tuple[int, int]] = {
    "sorter": (1, 4),
    "packing": (2, 8),
    "sockets": (1, 3),
    "hidden-weight": (1, 4),
    "perch": (1, 4),
    "overhang": (2, 5),
    "unload": (3, 8),
    "wire": (2, 9),
    "gates": (1, 5),
    "slalom": (2, 6),
    "thicket": (1, 3),
}
"""The least and the greatest `count` for which each task has room on the bench."""
MAX_WAYPOINTS = 8


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    task: TaskName = "sorter"
    count: int = 2
    """The number of pieces, or of gates, or of straight stretches in a wire or a slalom."""
    margin: float = Field(default=0.5, ge=0.05, le=2)
    """How far a piece may be from its best place before it jams, tips or touches what it must not."""

    @model_validator(mode="after")
    def _count_fits(self) -> Self:
        least, most = COUNTS[self.task]
        if not least <= self.count <= most:
            raise ValueError(f"`count` must be from {least} to {most} in the task {self.task!r}")
        return self


class Move(Action):
    """Move the gripper through waypoints, in straight lines. At each one it stops, and then the fingers move."""

    path: list[arms.Target] = Field(min_length=1, max_length=MAX_WAYPOINTS)


class State(arms.State):
    """The full state, which a spec's conditions can read."""

    pieces: list[str]
    """The objects that the job is about."""
    turned: dict[str, float]
    """For each piece, the angle between the direction in which it lies and that in which it began, from 0 to 90."""
    alarm: bool
    """True if one of the job's bans has been broken at any time. That ends the episode."""
    beyond: float | None
    """How far the planks of an overhang reach beyond the distance that was asked for. It is None in other tasks."""
