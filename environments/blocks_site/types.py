"""What specs can say: the settings and the state."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    blocks: int = Field(default=12, ge=10, le=22, description="In the model.")
    mirrored: bool = False
    mistakes: int = Field(default=0, ge=0, le=4, description="Begun blocks of a wrong colour, beside three right ones.")


class State(Frozen):
    """Blocks are written as `x,y,z colour`."""

    model: list[str]
    built: list[str]
    """On the player's plot."""
    wanted: list[str]
    held: str
    stop: int
    raised: bool
