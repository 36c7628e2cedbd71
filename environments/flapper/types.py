"""The settings and state of the flapping-bird game."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    pipes: int = Field(default=5, ge=4, le=30)
    gap: int = Field(default=190, ge=150, le=220, description="In pixels.")
    cherries: int = Field(default=0, ge=0, description="At most one before each pipe.")


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    y: int
    fall: int
    """The downward speed, in pixels a tick."""
    crashed: bool
    pipes: int
    passed: int
    cherries: int
    """The number of cherries that have not been picked up."""
    lanterns: int
    """The number of lanterns that are still whole."""
