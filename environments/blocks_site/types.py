"""The settings and state of the building site."""

from pydantic import Field

from dualexam.core import Frozen


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    blocks: int = Field(default=12, ge=10, le=22, description="In the model.")
    mirrored: bool = False
    mistakes: int = Field(default=0, ge=0, le=4, description="Begun blocks of a wrong colour, beside three right ones.")


class State(Frozen):
    """The full state, which a spec's conditions can read. Each block is written as `x,y,z colour`."""

    model: list[str]
    built: list[str]
    """The blocks on the player's plot."""
    wanted: list[str]
    held: str
    stop: int
    raised: bool
