"""The settings and state of the crate puzzle."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    width: int = Field(default=6, ge=5, le=9)
    height: int = Field(default=5, ge=5, le=7)
    crates: int = Field(default=2, ge=2, le=3)
    coloured: bool = Field(default=False, description="Each crate and each pad has a colour of its own.")
    pushes: int = Field(default=6, ge=5, le=30, description="The fewest that solve it.")


class ColouredSquare(Frozen):
    """A crate or a pad."""

    at: tuple[int, int]
    """The column and the row, counted from 1."""
    colour: str


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    crates: list[ColouredSquare]
    pads: list[ColouredSquare]
    vase: tuple[int, int]
    porter: tuple[int, int]
    moves: int
