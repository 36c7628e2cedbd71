"""The settings, state and plans that all jobs share."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from pydantic import Field, NonNegativeInt, PositiveInt

from dualexam.core import Frozen


class Dials(Frozen):
    """The settings that a level turns. Each environment's README says what they count in each job."""

    items: PositiveInt = Field(default=3, description="How many things the job is about.")
    choices: PositiveInt = Field(default=6, description="How much there is to choose from, or to count.")
    changes: PositiveInt = Field(default=2, description="How many later sources correct earlier ones.")
    route: tuple[int, int] = Field(default=(1, 45), description="The range of the oracle's steps, with `finish`.")
    search: NonNegativeInt = Field(default=0, description="The least difficulty that a case may have.")


class State(Frozen):
    """What has been submitted, in a form in which all correct submissions are equal."""

    done: tuple[str, ...]
    wanted: tuple[str, ...]
    has_news: bool
    """Whether the news has arrived."""
    view: str


class Reading(IntEnum):
    """How much of the evidence a solution takes into account."""

    HASTY = 0
    """Only what the first sources say."""
    EARLY = 1
    """Their corrections too."""
    FINAL = 2
    """The news too, which arrives at the first submission."""


class Place(NamedTuple):
    """A page: the name of the macro that draws it, and which record it shows."""

    view: str
    key: int = 0


Trip = tuple[Place, ...]
"""Pages that are opened in a row, each by a link on the one before. The first can be reached from anywhere."""


class Entry(NamedTuple):
    """One submission: the way to its form, and the text for each field."""

    trip: Trip
    values: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """What someone who plans well has to read, without knowing the answer, and what they then submit."""

    trips: Sequence[Trip]
    entries: Sequence[Entry]
    work: int
    """The number of facts or partial solutions that the solver weighed."""


class UnsuitableError(Exception):
    """A drawn world has no solution, has two, or does not fit the dials. Another is drawn."""
