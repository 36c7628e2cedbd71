"""The desktop's settings, and the state that conditions see."""

from typing import Literal

from pydantic import Field

from dualexam.core import Frozen

TaskName = Literal[
    "change-settings", "collect-photos", "count-stock", "crop-photos", "drop-cancelled", "enter-invoices",
    "fix-contact", "line-totals", "list-overdue", "match-payments", "prune-drafts", "redact-cards", "rename-scans",
    "rename-term", "scale-images", "sort-inbox", "turn-photos", "update-prices", "write-letter",
]  # fmt: skip


class Initial(Frozen):
    """The task that the agent is given."""

    task: TaskName = Field(default="fix-contact", description="Which files the home folder holds, and what is wanted.")


class PictureSize(Frozen):
    """The size of a picture, in pixels."""

    width: int
    height: int


class SavedPicture(PictureSize):
    """How a saved picture compares with the wanted one."""

    format: str
    difference: float
    """How far its colour is from the wanted picture's, from 0 to 1, in the worst of 16 × 16 blocks."""
    shift: int
    """For a crop, the distance of its corner from the wanted one, in pixels across or down."""
    covered: float
    """The share of the area to be hidden that has a single colour."""


class Wanted(Frozen):
    """What the task asks for. Each field matches the field of `State` that has the same name."""

    cells: dict[str, str] = {}
    lines: dict[str, list[str]] = {}
    places: dict[str, list[str]] = {}
    pictures: dict[str, PictureSize] = {}


class State(Frozen):
    """What the saved files contain. The first four fields have the same keys as those of `wanted`."""

    cells: dict[str, str]
    """The cells of the task's workbook, by `sheet/first cell of the row/heading`. An empty or missing cell is ''."""
    lines: dict[str, list[str]]
    """The lines of text files, without trailing white space."""
    places: dict[str, list[str]]
    """For a starting file, the paths at which its content is now."""
    pictures: dict[str, SavedPicture]
    wanted: Wanted
    other_cells_changed: list[str]
    other_files_changed: list[str]
    """The starting files that the task does not name, and that are gone or have different content."""
    added: list[str]
