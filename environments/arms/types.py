"""The settings, actions and state of the arms. Lengths are in centimetres and angles in degrees."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action, Frozen

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
TaskName = Literal["bowls", "pour", "key", "hand-over", "sort", "drawer", "push"]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    task: TaskName = "sort"


class Target(Frozen):
    """Where a gripper is to go, in centimetres and degrees. What is left out stays as it was."""

    x: float | None = Field(default=None, ge=-40, le=40)
    y: float | None = Field(default=None, ge=-10, le=48)
    z: float | None = Field(default=None, ge=0, le=30)
    yaw: float | None = Field(default=None, ge=-270, le=270)
    tilt: float | None = Field(default=None, ge=-135, le=135)
    opening: float | None = Field(default=None, ge=0, le=9, description="Between the fingers. 0 grips.")


class Move(Action):
    """Move one gripper, or both at once, in a straight line. The fingers open or close after the arms arrive."""

    left: Target | None = None
    right: Target | None = None


class Wait(Action):
    """Hold the arms still for one second."""


class Gripper(Frozen):
    """The measured pose of one gripper, and what it touches."""

    x: float
    y: float
    z: float
    yaw: float
    tilt: float
    opening: float
    touching: list[str]


class ObjectState(Frozen):
    """The measured state of one object."""

    kind: str
    colour: str
    x: float
    y: float
    z: float
    """The height of the middle of its underside. For a ball or a cube, it is the height of the centre."""
    lean: float
    """The angle from upright."""
    moved: float
    """The distance from where it started."""
    travel: float
    """How far a chest's drawer is pulled out, or how far a lock is turned clockwise."""
    within: list[str]
    """The objects that it is inside, or the pad that it is on."""
    touching: list[str]
    """The objects that it touches, and `table` if it touches that. Arms are not listed."""
    held_by: list[Side]
    """The grippers that touch it with both fingers."""
    aloft: bool
    """True if it is held, and touches nothing except its own contents."""
    lifted_by: list[Side]
    """The grippers that held it when it left the table. The list is empty unless it is aloft."""
    handed: bool
    """True if it has passed from one gripper to the other while aloft."""
    touched: bool
    """True if an arm has touched it at any time so far."""


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    grippers: dict[str, Gripper]
    things: dict[str, ObjectState]
    """The objects, named by their roles in the task. Agents are never told these names."""
    bystanders: list[str]
    """The objects that the task does not need."""
    speed: float
    """The speed of the fastest point of any object, in centimetres a second."""
