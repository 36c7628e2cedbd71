"""The building game's settings, state and actions."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Block = Literal["red", "yellow", "green", "blue", "purple"]
BLOCKS: tuple[Block, ...] = get_args(Block)
"""The colours of the blocks, in the order of the hotbar."""
COLUMNS, ROWS = "ABCDEF", "123"
CELLS = tuple(column + row for column in COLUMNS for row in ROWS)
Cell = Annotated[str, Field(pattern=f"^[{COLUMNS}][{ROWS}]$", description="Such as B1. Row 1 is on the ground.")]
EMPTY = "empty"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    blocks: int = Field(default=4, ge=0, le=12, description="How many stand there at the start.")


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    cells: dict[str, str]
    """The colour of the block in each cell, or `empty`."""
    slot: Block
    """The hotbar's highlighted slot."""
    hand: Block
    gravity: Literal["on", "off"]


class State(Seen):
    """The full state, which a spec's conditions can read."""

    aim: str | None = None
    """The cell that the crosshair is on. No probe reads it."""
    path: list[str] = []
    """The cells through which the block of the last action fell, from where it was placed to where it stopped.

    It is empty if that action placed no block.
    """
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class Select(Action):
    """Take the block of a hotbar slot in hand."""

    slot: int = Field(ge=1, le=len(BLOCKS))


class Place(Action):
    """Place a block like the one in hand in an empty cell. With gravity on, it falls until it lands."""

    cell: Cell


class Remove(Action):
    """Break the block in a cell. No other block moves."""

    cell: Cell


class ToggleGravity(Action):
    """Switch gravity on or off for the blocks that are placed later. No block moves."""
