"""The tabletop's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Cup = Literal["red", "yellow", "green", "blue", "purple"]
Side = Literal["left", "right"]
Surface = Literal["left tray", "mat", "right tray"]
Arm = Literal["left", "right", "working"]
CUPS: tuple[Cup, ...] = get_args(Cup)
SIDES: tuple[Side, ...] = get_args(Side)
SURFACES: tuple[Surface, ...] = get_args(Surface)
NOWHERE = "nowhere"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    cups: int = Field(default=4, ge=2, le=4)


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    cups: dict[Cup, str]
    """The place of each cup: a surface, `left gripper`, `right gripper`, `in the red cup` and so on, or `nowhere`."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    working: Side
    waiting: Side
    spots: dict[Cup, int]
    """The spot of each cup that stands on a surface, counted from the left."""
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class Move(Action):
    """Have an empty arm carry a cup to a surface. An arm reaches the mat, and the tray on its own side."""

    arm: Arm
    cup: Cup
    to: Surface


class PickUp(Action):
    """Have an empty arm pick up a cup and hold it. A cup that stands in it comes along."""

    arm: Arm
    cup: Cup


class PutDown(Action):
    """Have an arm put down the cup that it holds."""

    arm: Arm
    on: Surface


class Nest(Action):
    """Have an arm put the empty cup that it holds into an empty one that stands on the bench."""

    arm: Arm
    into: Cup


class HandOver(Action):
    """Have an arm hand its cup to the other one."""

    arm: Arm


class SwapRoles(Action):
    """Make the waiting arm the working one."""
