"""The road's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field, computed_field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Car = Literal["yellow", "cyan", "blue", "purple"]
RoadName = Literal["left", "top", "right", "bottom"]
Bay = Literal[1, 2, 3]
Lane = Literal["left", "right"]
IndicatorSide = Literal["left", "right", "off"]
Speed = Literal[20, 40, 60, 80]
CARS: tuple[Car, ...] = get_args(Car)
CARS_AHEAD = CARS[1:]
"""The cars that a driver can see. There is no yellow one, because the kerb is yellow in that view."""
ROADS: tuple[RoadName, ...] = get_args(RoadName)
BAYS: tuple[Bay, ...] = get_args(Bay)
INDICATOR_SIDES: tuple[IndicatorSide, ...] = get_args(IndicatorSide)
SPEEDS: tuple[Speed, ...] = get_args(Speed)
NOWHERE = "nowhere"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    camera: Literal["junction", "driver"] = "junction"
    control: Literal["none", "lights", "signs"] = Field(default="none", description="What governs the junction.")


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    cars: dict[Car, str]
    """The place of each car, or `nowhere`.

    At the junction, places are `left line`, `top exit`, `bay 2` and so on. For a driver, they are `left`, `ahead` and
    `right`.
    """
    signals: dict[RoadName, Literal["red", "green", "stop", "none"]] = {}
    lane: Lane | None = None
    """The driver's lane. At the junction, this field and the following ones are None."""
    light: Literal["red", "green", "none"] | None = None
    indicator: IndicatorSide | None = None
    speed: int | None = None


class State(Seen):
    """The full state, which a spec's conditions can read."""

    metres: float = 0.0
    """The distance that the driver has travelled. No probe reads it."""
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def held(self) -> list[Car]:
        """The cars that wait at a red light or a stop sign."""
        lines = [f"{arm} line" for arm, signal in self.signals.items() if signal in ("red", "stop")]
        return [car for car, place in self.cars.items() if place in lines]


class Arrive(Action):
    """Junction: have a car that is not in the picture drive up to a road's stop line."""

    car: Car
    road: RoadName


class Cross(Action):
    """Junction: have a car at a stop line drive into another road, and pull up there."""

    car: Car
    to: RoadName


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

    side: IndicatorSide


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
