"""The lab's settings, state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import Situation, StagedInitial
from .chemistry import Indicator, Solution

Cylinder = Literal["A", "B", "C", "D"]
Titrant = Literal["NaOH", "HCl"]
Dose = Literal[10, 20, 30]
Stock = Literal["acids and bases", "samples", "weak acid"]
CYLINDERS: tuple[Cylinder, ...] = get_args(Cylinder)
DOSES: tuple[Dose, ...] = get_args(Dose)
MARK, CAPACITY = 10, 60
"""In mL."""
TITRANT_MOLAR = 0.1
EMPTY = "empty"


class Initial(StagedInitial):
    stock: Stock = "acids and bases"
    indicators: tuple[Indicator, ...] = Field(default=("bromothymol blue", "litmus"), min_length=1)
    """Each case uses one of them."""


class Seen(Situation):
    volumes: dict[Cylinder, int]
    """In mL."""
    colours: dict[Cylinder, str]
    """The indicator's, or `empty`."""


class State(Seen):
    contents: dict[Cylinder, Solution]
    indicator: Indicator
    titrant: Titrant
    has_switched: bool = False
    added: int = 0
    """The mL of water and titrant so far."""
    wanted: dict[str, Any] = {}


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
