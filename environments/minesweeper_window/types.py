"""The settings and state of Minesweeper in a window."""

from pydantic import Field

from ..minesweeper import types


class Initial(types.Initial):
    """The settings that a spec gives in `initial`."""

    right_flags: int = Field(default=0, ge=0, description="Flags that stand on mines at the start, at most.")
    wrong_flags: int = Field(default=0, ge=0, description="Flags that stand on safe cells at the start, at most.")


class State(types.State):
    """The full state, which a spec's conditions can read."""

    right_flags: list[str]
    """The cells that have both a flag and a mine."""
