"""The office's settings, its jobs, and the state that conditions see."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from dualexam.core import Frozen

from ..tasks.base import DesktopTask

JobName = Literal["dispatch", "expenses", "payroll", "receivables", "repricing"]


class Dials(Frozen):
    """A job, and how large and how untidy it is."""

    job: JobName = "receivables"
    rows: int = Field(default=40, ge=30, le=400, description="About how many rows the long sheet has.")
    subjects: int = Field(default=3, ge=2, le=16, description="How many customers, people, products or suppliers.")
    entries: int = Field(default=6, ge=3, le=80, description="How many payments, claims, orders, notices or messages.")
    mess: int = Field(default=1, ge=1, le=8, description="About how often each kind of irregularity occurs.")


@dataclass(frozen=True)
class Job:
    """A task that has been drawn, with what is known about its difficulty."""

    task: DesktopTask
    facts: int
    """The number of rows, lines and slips that have to be taken into account."""
    is_sound: bool
    """Whether the answer is well defined, and differs from that of someone who overlooks the irregularities."""


class State(Frozen):
    """How the saved files differ from what is wanted. Each list has at most 20 entries."""

    mistakes: int
    """The number of wanted cells and lines that are wrong or missing, and of surplus lines."""
    first_mistakes: list[str]
    other_cells_changed: list[str]
    formulas_changed: list[str]
    formats_changed: list[str]
    other_files_changed: list[str]
