"""The settings, actions and state of Minesweeper."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from dualexam.core import Action, Frozen

from .rules import Face, neighbours

Cell = Annotated[
    str,
    Field(pattern=r"^[A-Z][0-9]{1,2}$", description="Column letter, then row number.", examples=["C4"]),
    BeforeValidator(lambda cell: cell.strip().upper() if isinstance(cell, str) else cell),
]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    width: int = Field(default=9, ge=4, le=26)
    height: int = Field(default=9, ge=4, le=16)
    mines: int = Field(default=10, ge=1)
    opened: bool = True
    """If True, the game starts with one blank area open, from which the rest can be deduced.

    Otherwise all is hidden.
    """
    layout: tuple[Cell, ...] | None = None
    """The cells that hold the mines, in place of a random layout."""

    flags: int = Field(default=0, ge=0, le=16)
    """The number of hidden cells that an agent is asked to flag, as an errand."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        most = self.width * self.height // 5
        if self.layout is None and self.mines > most:
            raise ValueError(f"at most {most} mines fit a {self.width} × {self.height} board that needs no guess")
        if outside := set(self.layout or ()) - neighbours(self.width, self.height).keys():
            raise ValueError(f"{min(outside)} is not on the board")
        return self


class Reveal(Action):
    """Uncover a hidden cell (a left click)."""

    cell: Cell


class Flag(Action):
    """Put a flag on a hidden cell (a right click)."""

    cell: Cell


class Unflag(Action):
    """Take the flag off a cell (a right click)."""

    cell: Cell


class Toggle(Flag):
    """Put a flag on a hidden cell, or take off the one that it has (a right click)."""

    name = "flag"


class Seen(Frozen):
    """The part of the state that a frame shows and the probes read."""

    cells: dict[str, Face]


class State(Seen):
    """The full state, which a spec's conditions can read."""

    exploded: bool
    mines: int
    hidden_safe: int
    """The number of safe cells that are still covered."""
    cleared_share: float
    flagged_mines: int
    flagged_safe: int
    wanted: tuple[str, ...] = Field(default=(), exclude_if=lambda cells: not cells)
    """The cells that the errand asks to flag."""


def cell_of(action: Action) -> str:
    """Return the cell that an action names."""
    assert isinstance(action, Reveal | Flag | Unflag)
    return action.cell
