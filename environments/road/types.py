"""The road's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field, computed_field

from dualexam.core import Action

from .._shared.scenes import Situation, StagedInitial

Car = Literal["yellow", "cyan", "blue", "purple"]
Arm = Literal["left", "top", "right", "bottom"]
Bay = Literal[1, 2, 3]
Lane = Literal["left", "right"]
Lamp = Literal["left", "right", "off"]
Speed = Literal[20, 40, 60, 80]
CARS: tuple[Car, ...] = get_args(Car)
CARS_AHEAD = CARS[1:]
"""In a driver's view, yellow is the kerb's colour."""
ARMS: tuple[Arm, ...] = get_args(Arm)
BAYS: tuple[Bay, ...] = get_args(Bay)
LAMPS: tuple[Lamp, ...] = get_args(Lamp)
SPEEDS: tuple[Speed, ...] = get_args(Speed)
NOWHERE = "nowhere"


class Initial(StagedInitial):
    camera: Literal["junction", "driver"] = "junction"
    control: Literal["none", "lights", "signs"] = Field(default="none", description="What governs the junction.")


class Seen(Situation):
    cars: dict[Car, str]
    """`left line`, `top exit`, `bay 2` and so on; for a driver, `left`, `ahead` or `right`; or `nowhere`."""
    signals: dict[Arm, Literal["red", "green", "stop", "none"]] = {}
    lane: Lane | None = None
    """This and the rest are None over the junction."""
    light: Literal["red", "green", "none"] | None = None
    indicator: Lamp | None = None
    speed: int | None = None


class State(Seen):
    metres: float = 0.0
    """How far the driver has come. No probe reads it."""
    wanted: dict[str, Any] = {}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def held(self) -> list[Car]:
        """The cars that wait at a red light or a stop sign."""
        lines = [f"{arm} line" for arm, signal in self.signals.items() if signal in ("red", "stop")]
        return [car for car, place in self.cars.items() if place in lines]


class Arrive(Action):
    """Junction: have a car that is not in the picture drive up to a road's stop line."""

    car: Car
    road: Arm


class Cross(Action):
    """Junction: have a car at a stop line drive into another road, and pull up there."""

    car: Car
    to: Arm


class Park(Action):
    """Junction: have a car at a stop line park. The right road's exit lane must be free."""

    car: Car
    bay: Bay


class Unpark(Action):
    """Junction: have a parked car back out into the right road's exit lane."""

    car: Car


class Switch(Action):
    """Junction: give the right of way to the other street, by its lights or signs. No car moves."""


class Go(Action):
    """Junction: have every waiting car that has the right of way drive straight across."""


class Leave(Action):
    """Have a car in an exit lane, or one ahead of the driver, drive out of sight."""

    car: Car


class Indicate(Action):
    """Driver: set the indicator."""

    side: Lamp


class ChangeLane(Action):
    """Driver: move to the lane that the indicator points to. It then goes out."""


class SetSpeed(Action):
    """Driver: go at this speed, past the light if it is green."""

    to: Speed


class StopAtLight(Action):
    """Driver: drive on to the next light, which is red, and stop."""


class AwaitGreen(Action):
    """Driver: wait until the light is green."""


class Overtake(Action):
    """Driver: let a car pass in the other lane, and stay ahead there."""

    car: Car


class Merge(Action):
    """Driver: have a car ahead move to the lane that is free."""

    car: Car


AtJunction = Arrive | Cross | Park | Unpark | Switch | Go | Leave
AtWheel = Indicate | ChangeLane | SetSpeed | StopAtLight | AwaitGreen | Overtake | Merge | Leave
