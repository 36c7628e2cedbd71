"""The building game's settings, state and actions."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import Situation, StagedInitial

Block = Literal["red", "yellow", "green", "blue", "purple"]
BLOCKS: tuple[Block, ...] = get_args(Block)
"""In the order of the hotbar."""
COLUMNS, ROWS = "ABCDEF", "123"
CELLS = tuple(column + row for column in COLUMNS for row in ROWS)
Cell = Annotated[str, Field(pattern=f"^[{COLUMNS}][{ROWS}]$", description="Such as B1. Row 1 is on the ground.")]
EMPTY = "empty"


class Initial(StagedInitial):
    blocks: int = Field(default=4, ge=0, le=12, description="How many stand there at the start.")


class Seen(Situation):
    cells: dict[str, str]
    """A block's colour, or `empty`."""
    slot: Block
    """The hotbar's highlighted slot."""
    hand: Block
    gravity: Literal["on", "off"]


class State(Seen):
    aim: str | None = None
    """The cell that the crosshair is on. No probe reads it."""
    path: list[str] = []
    """If the last action placed a block: the cells from where it was placed to where it came to rest."""
    wanted: dict[str, Any] = {}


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
