"""The pendulum's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field, PositiveFloat

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Planet = Literal["Mars", "Earth", "Jupiter"]
Length = Literal["short", "long"]
Bob = Literal["red", "blue", "purple"]
BOBS: tuple[Bob, ...] = get_args(Bob)
GRAVITIES: dict[Planet, float] = {"Mars": 3.71, "Earth": 9.81, "Jupiter": 24.79}
METRES: dict[Length, float] = {"short": 0.35, "long": 0.91}
"""The lengths of the string. Their ratio is that of the gravities, so the six periods fall on four distinct values."""
KILOGRAMS: dict[Bob, int] = {"red": 1, "blue": 2, "purple": 4}
DEGREES = 16
"""The angle from which a ball is let go."""
RACK, NOWHERE = "rack", "nowhere"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    seconds: PositiveFloat = Field(default=5.0, description="Of a swing. The script's steps must last as long.")


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    bobs: dict[Bob, str]
    """The place of each ball: the length of the string (`short` or `long`) if it hangs there, or else `rack`."""
    lamps: dict[Planet, Literal["on", "off"]]
    period: str
    """The period of the latest swing, such as `1.9 s`. Only a clip of a swing shows it."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    gravity: Planet
    last_gravity: Planet
    length: Length
    seconds: float = 0.0
    """The period of the latest swing, as a number of seconds."""
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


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
