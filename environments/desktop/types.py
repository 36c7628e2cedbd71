"""The desktop's settings, and the facts that conditions see."""

from typing import Literal

from pydantic import Field

from dualexam.core import Frozen

TaskName = Literal[
    "change-settings", "collect-photos", "count-stock", "crop-photos", "drop-cancelled", "enter-invoices",
    "fix-contact", "line-totals", "list-overdue", "match-payments", "prune-drafts", "redact-cards", "rename-scans",
    "rename-term", "scale-images", "sort-inbox", "turn-photos", "update-prices", "write-letter",
]  # fmt: skip


class Initial(Frozen):
    task: TaskName = Field(default="fix-contact", description="Which files the home folder holds, and what is wanted.")


class Size(Frozen):
    width: int
    height: int


class Picture(Size):
    format: str
    difference: float
    """From 0 to 1: how far its colour is from the wanted picture's, in the worst of 16 × 16 blocks."""
    shift: int
    """For a crop: the pixels, across or down, by which its corner is from the wanted one."""
    covered: float
    """The share of the area to be hidden that is of one colour."""


class Wanted(Frozen):
    cells: dict[str, str] = {}
    lines: dict[str, list[str]] = {}
    places: dict[str, list[str]] = {}
    pictures: dict[str, Size] = {}


class State(Frozen):
    """What the saved files say. The first four have the keys of their namesakes in `wanted`."""

    cells: dict[str, str]
    """Of the task's workbook, by `sheet/first cell of the row/heading`. An empty or missing cell is ''."""
    lines: dict[str, list[str]]
    """Of text files, without trailing white space."""
    places: dict[str, list[str]]
    """For a file of the start, the paths at which its content is now."""
    pictures: dict[str, Picture]
    wanted: Wanted
    other_cells_changed: list[str]
    other_files_changed: list[str]
    """Files of the start that the task does not name, and that are gone or mean something else."""
    added: list[str]
