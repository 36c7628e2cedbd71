"""What specs can say: the settings and the state."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    width: int = Field(default=6, ge=5, le=9)
    height: int = Field(default=5, ge=5, le=7)
    crates: int = Field(default=2, ge=2, le=3)
    coloured: bool = Field(default=False, description="Each crate and each pad has a colour of its own.")
    pushes: int = Field(default=6, ge=5, le=30, description="The fewest that solve it.")


class Thing(Frozen):
    at: tuple[int, int]
    """Column and row, from 1."""
    colour: str


class State(Frozen):
    crates: list[Thing]
    pads: list[Thing]
    vase: tuple[int, int]
    porter: tuple[int, int]
    moves: int
