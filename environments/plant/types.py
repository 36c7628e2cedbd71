"""The plant's settings, state and actions."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import Situation, StagedInitial

Tank = Literal["A", "B", "C"]
Valve = Literal["inlet", "V1", "V2", "drain"]
Pump = Literal["P1", "P2"]
Position = Literal["open", "closed"]
Mode = Literal["armed", "bypassed"]
TANKS: tuple[Tank, ...] = get_args(Tank)
VALVES: tuple[Valve, ...] = get_args(Valve)
PUMPS: tuple[Pump, ...] = get_args(Pump)
FULL = 5
LEAST_TO_START = 3
"""The mark at which a pump's supply tank must stand for an armed interlock to let it start."""
Marks = Annotated[tuple[Annotated[int, Field(ge=0, le=FULL)], ...], Field(min_length=1)]


class Initial(StagedInitial):
    """Each tank starts at one of the marks given for it."""

    a: Marks = (4, 5)
    b: Marks = (1, 2, 3)
    c: Marks = (0, 1)


class Seen(Situation):
    levels: dict[Tank, int]
    """The mark in the sight glass."""
    gauges: dict[Tank, str]
    """The figure that the needle points to."""
    valves: dict[Valve, str]
    """`open` or `closed`."""
    pumps: dict[Pump, str]
    """`running` or `stopped`."""


class State(Seen):
    interlocks: dict[Pump, Mode]
    switched: tuple[Pump, ...] = ()
    """The pumps whose interlocks were ever changed."""
    wanted: dict[str, Any] = {}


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
