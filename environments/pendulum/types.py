"""The pendulum's settings, state and actions, and its physics."""

import math
from typing import Any, Literal, get_args

from pydantic import Field, PositiveFloat

from dualexam.core import Action

from .._shared.scenes import Situation, StagedInitial

Planet = Literal["Mars", "Earth", "Jupiter"]
Length = Literal["short", "long"]
Bob = Literal["red", "blue", "purple"]
BOBS: tuple[Bob, ...] = get_args(Bob)
GRAVITIES: dict[Planet, float] = {"Mars": 3.71, "Earth": 9.81, "Jupiter": 24.79}
METRES: dict[Length, float] = {"short": 0.35, "long": 0.91}
"""In the ratio of the gravities, so that the six periods fall on four that are far apart."""
KILOGRAMS: dict[Bob, int] = {"red": 1, "blue": 2, "purple": 4}
DEGREES = 16
RACK, NOWHERE = "rack", "nowhere"


def period(length: Length, planet: Planet) -> float:
    """In seconds, with the first correction for the width of the swing."""
    return 2 * math.pi * math.sqrt(METRES[length] / GRAVITIES[planet]) * (1 + math.radians(DEGREES) ** 2 / 16)


def named(seconds: float) -> str:
    return f"{seconds:.1f} s"


class Initial(StagedInitial):
    seconds: PositiveFloat = Field(default=5.0, description="Of a swing. The script's steps must last as long.")


class Seen(Situation):
    bobs: dict[Bob, str]
    """`short` or `long` for the one on the string, by its length; otherwise `rack`."""
    lamps: dict[Planet, Literal["on", "off"]]
    period: str
    """Of the latest swing, such as `1.9 s`. Only a clip of a swing shows it."""


class State(Seen):
    gravity: Planet
    last_gravity: Planet
    length: Length
    seconds: float = 0.0
    """That period, unrounded."""
    wanted: dict[str, Any] = {}


class SetGravity(Action):
    """Set the chamber's gravity. That planet's lamp lights."""

    planet: Planet


class SetLength(Action):
    """Wind the string in or out."""

    length: Length


class Hang(Action):
    """Hang another ball on the string, and put the one that hung there in the rack."""

    bob: Bob


class Swing(Action):
    """Let the ball go from one side, and watch it swing."""
