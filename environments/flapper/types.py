"""What specs can say: the settings and the state."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    pipes: int = Field(default=5, ge=4, le=30)
    gap: int = Field(default=190, ge=150, le=220, description="In pixels.")
    cherries: int = Field(default=0, ge=0, description="At most one before each pipe.")


class State(Frozen):
    y: int
    fall: int
    """Pixels a tick, downward."""
    crashed: bool
    pipes: int
    passed: int
    cherries: int
    """Those not yet picked up."""
    lanterns: int
    """Those still whole."""
