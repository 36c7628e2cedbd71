"""The lab's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen
from .chemistry import Indicator, Solution

Cylinder = Literal["A", "B", "C", "D"]
Titrant = Literal["NaOH", "HCl"]
Dose = Literal[10, 20, 30]
StockName = Literal["acids and bases", "samples", "weak acid"]
CYLINDERS: tuple[Cylinder, ...] = get_args(Cylinder)
DOSES: tuple[Dose, ...] = get_args(Dose)
MARK, CAPACITY = 10, 60
"""The volume between two marks of a cylinder, and the volume of a full cylinder, in mL."""
TITRANT_MOLAR = 0.1
EMPTY = "empty"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    stock: StockName = "acids and bases"
    indicators: tuple[Indicator, ...] = Field(default=("bromothymol blue", "litmus"), min_length=1)
    """The indicators to choose from. Each case uses one of them."""


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    volumes: dict[Cylinder, int]
    """The volume in each cylinder, in mL."""
    colours: dict[Cylinder, str]
    """The indicator's colour in each cylinder, or `empty`."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    contents: dict[Cylinder, Solution]
    indicator: Indicator
    titrant: Titrant
    has_switched: bool = False
    added: int = 0
    """The volume of water and titrant that has been added so far, in mL."""
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class Pour(Action):
    """Pour so many mL from one cylinder into another."""

    source: Cylinder
    into: Cylinder
    ml: Dose


class Dilute(Action):
    """Add so many mL of water to a cylinder that is not empty."""

    into: Cylinder
    ml: Dose


class Titrate(Action):
    """Run so many mL of the titrant into a cylinder that is not empty."""

    into: Cylinder
    ml: Dose


class SwitchTitrant(Action):
    """Make the burette deliver HCl in place of NaOH, or the other way round."""
