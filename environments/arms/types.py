"""What specs can say about the arms: their settings, their actions and their state. In centimetres and degrees."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action, Frozen

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
Task = Literal["bowls", "pour", "key", "hand-over", "sort", "drawer", "push"]


class Initial(Frozen):
    task: Task = "sort"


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
    x: float
    y: float
    z: float
    yaw: float
    tilt: float
    opening: float
    touching: list[str]


class Thing(Frozen):
    kind: str
    colour: str
    x: float
    y: float
    z: float
    """Of the middle of its underside; for a ball or a cube, of its centre."""
    lean: float
    """From upright."""
    moved: float
    """From where it began."""
    travel: float
    """How far a chest's drawer is out, or a lock is turned clockwise."""
    within: list[str]
    """The things that it is inside, or the pad that it is on."""
    touching: list[str]
    """Things, and `table`. Not arms."""
    held_by: list[Side]
    """The grippers that touch it with both fingers."""
    aloft: bool
    """Held, and touching nothing but what is within it."""
    lifted_by: list[Side]
    """While it is aloft: the grippers that held it when it left the table."""
    handed: bool
    """It has passed from one gripper to the other while aloft."""
    touched: bool
    """By an arm, at any moment so far."""


class State(Frozen):
    grippers: dict[str, Gripper]
    things: dict[str, Thing]
    """By the part that each plays in the task. Agents are never told these names."""
    bystanders: list[str]
    """The things that the task has no use for."""
    speed: float
    """Of the fastest point of any thing, in centimetres a second."""
