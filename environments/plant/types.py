"""The plant's settings, state and actions."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Tank = Literal["A", "B", "C"]
Valve = Literal["inlet", "V1", "V2", "drain"]
Pump = Literal["P1", "P2"]
Position = Literal["open", "closed"]
Mode = Literal["armed", "bypassed"]
TANKS: tuple[Tank, ...] = get_args(Tank)
VALVES: tuple[Valve, ...] = get_args(Valve)
PUMPS: tuple[Pump, ...] = get_args(Pump)
FULL = 5
"""The mark at which a tank is full."""
MIN_START_LEVEL = 3
"""The lowest mark of a pump's supply tank at which an armed interlock lets the pump start."""
StartLevels = Annotated[tuple[Annotated[int, Field(ge=0, le=FULL)], ...], Field(min_length=1)]


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`. Each tank starts at one of the marks that are listed for it."""

    a: StartLevels = (4, 5)
    b: StartLevels = (1, 2, 3)
    c: StartLevels = (0, 1)


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    levels: dict[Tank, int]
    """The mark that the water reaches in each sight glass."""
    gauges: dict[Tank, str]
    """The number that each needle points to."""
    valves: dict[Valve, str]
    """The position of each valve: `open` or `closed`."""
    pumps: dict[Pump, str]
    """The state of each pump: `running` or `stopped`."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    interlocks: dict[Pump, Mode]
    switched: tuple[Pump, ...] = ()
    """The pumps whose interlocks were ever changed."""
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class SetValve(Action):
    """Open or close a valve."""

    valve: Valve
    to: Position


class Start(Action):
    """Press a stopped pump's start button."""

    pump: Pump


class Stop(Action):
    """Stop a running pump."""

    pump: Pump


class SetInterlock(Action):
    """Arm or bypass a pump's low-level interlock. It decides later starts, and never stops a running pump."""

    pump: Pump
    to: Mode
