"""What specs can say: the settings and the state."""

from pydantic import Field

from ..minesweeper import types


class Initial(types.Initial):
    right_flags: int = Field(default=0, ge=0, description="Flags that stand on mines at the start, at most.")
    wrong_flags: int = Field(default=0, ge=0, description="Flags that stand on safe cells at the start, at most.")


class State(types.State):
    right_flags: list[str]
    """The cells that have both a flag and a mine."""
