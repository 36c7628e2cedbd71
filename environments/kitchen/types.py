"""The settings and state of the kitchen."""

from typing import Literal

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    recipes: int = Field(default=7, ge=6, le=8)
    ingredients: Literal[3, 4] = Field(default=3, description="In each recipe.")
    foresight: bool = Field(default=False, description="Only days on which it takes the forecast of prices to succeed.")


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    served: list[str]
    """The result of each closed window: the name of a dish, `skipped` or `wasted`."""
    tray: list[str]
    profit: int
    contracts_met: int
    reserved_taken: int
    benchmark: int
    """The profit of `solver.benchmark` on this day. It is never shown."""
