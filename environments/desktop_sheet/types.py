"""The settings, state and actions of the spreadsheet."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from dualexam.core import Action, Frozen

COLUMNS, ROWS = "BCD", "2345"
CELLS = tuple(column + row for row in ROWS for column in COLUMNS)
TOTALS = tuple(f"E{row}" for row in ROWS)
EMPTY = ""
CellName = Annotated[
    str,
    Field(pattern=f"^[{COLUMNS}][{ROWS}]$", description="From B2 to D5."),
    BeforeValidator(lambda cell: cell.strip().upper() if isinstance(cell, str) else cell),
]
Cells = dict[str, int | str]


class Initial(Frozen):
    """How many changes of each kind the agent is asked for. No two changes involve the same cell."""

    entries: int = Field(default=2, ge=0, le=4)
    increases: int = Field(default=0, ge=0, le=4)
    clearings: int = Field(default=0, ge=0, le=2)
    swaps: int = Field(default=0, ge=0, le=1)


class Seen(Frozen):
    """The cells that probes read."""

    cells: Cells
    """The number in each cell, or '' for an empty cell."""
    totals: Cells


class State(Seen):
    """The cells, and the values that the agent is asked to leave in them."""

    wanted: Cells


class Enter(Action):
    """Click a cell, type a number in place of what it holds, and press Enter."""

    cell: CellName
    number: int = Field(ge=1, le=999)


class Clear(Action):
    """Click a cell, and press Delete."""

    cell: CellName


class Wait(Action):
    """Do nothing for a turn."""
