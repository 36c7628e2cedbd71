"""The settings, the action and the state of housework against the clock."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from dualexam.core import Action, Frozen
from dualexam.core.errors import unknown

from .._shared.plans import Size
from ..chores.house import HOUSE
from ..chores.types import HouseholdItem

Machine = Literal["washer", "dryer", "dishwasher"]
MOST_STEPS = 20
"""The most steps that one action can have."""
_FEWEST_CELLS = 160
_STEP = re.compile(r"go [a-z ]{1,30}|(take|put|treat|wait) \d{1,3}|start")
_NOT_FOR_RESULTS = ("washer", "dryer", "dishwasher", "airer", "cooker", "sink", "ironing board")


class JobKind(Frozen):
    """A job that a spec asks for: which kinds of thing it is about, and where they must end up."""

    kinds: tuple[str, ...] = Field(min_length=1)
    to: str = Field(default="home", description="A fixture, or `home` for where each kind belongs.")
    dirty: bool = False
    white: bool = Field(default=False, description="Whether its clothes are white, as far as each can be told apart.")

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        kinds = [name for name, kind in HOUSE.kinds.items() if kind.family not in ("tool", "rubbish") or name == "pot"]
        if strange := [name for name in self.kinds if name not in kinds]:
            raise ValueError(unknown("kind", strange[0], kinds))
        holders = [name for name, each in HOUSE.fixtures.items() if each.form not in ("bin", "plant")]
        if self.to not in (places := ["home", *(name for name in holders if name not in _NOT_FOR_RESULTS)]):
            raise ValueError(unknown("place", self.to, places))
        return self


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    jobs: tuple[JobKind, ...] = Field(default=(JobKind(kinds=("plate", "mug"), dirty=True),), min_length=1)
    job_count: int = Field(default=1, ge=1, description="How many of `jobs`, from the first, are asked for.")
    things: int = Field(default=3, ge=1, le=18, description="How many things those jobs are about together.")
    slack: float = Field(
        default=0.5, ge=0, le=2, description="The share by which each deadline is later than in the solver's plan."
    )
    effort: int = Field(default=1300, ge=1, le=100_000, description="The changes that the solver tries per step.")
    corridors: Size | None = Field(default=None, description="The size of a maze of corridors between the rooms.")
    power: int = Field(default=3, ge=1, le=3, description="How many machines can run at once.")
    unreliable: Literal["dryer", "dishwasher"] | None = Field(
        default=None, description="A machine that is broken in two homes out of three."
    )

    @model_validator(mode="after")
    def _enough(self) -> Self:
        if self.corridors and self.corridors[0] * self.corridors[1] < _FEWEST_CELLS:
            raise ValueError(f"`corridors` must have at least {_FEWEST_CELLS} cells")
        if not self.job_count <= min(len(self.jobs), self.things):
            raise ValueError("`job_count` is more than the number of `jobs`, or of `things`")
        return self


def _as_step(text: str) -> str:
    step = " ".join(text.lower().split()).replace("go to ", "go ").replace("go the ", "go ")
    if not _STEP.fullmatch(step):
        raise ValueError("a step is one of: go FIXTURE, take TAG, put TAG, treat TAG, start, wait MINUTES")
    return step


class Do(Action):
    """Take some steps in order. If one is refused, it takes no time, and those after it are not taken."""

    steps: tuple[Annotated[str, AfterValidator(_as_step)], ...] = Field(
        min_length=1, max_length=MOST_STEPS, description='Such as ["go sofa", "take 41", "go washer", "put 41"].'
    )


class Want(Frozen):
    """One thing that a job asks for, and where."""

    tag: int
    place: str


class Job(Frozen):
    """A job with its deadline, and how it stands."""

    wants: tuple[Want, ...]
    due: int
    """The minute by which it must be done."""
    done_since: int | None = None
    """The minute since which all its things have been ready and in place, or None if they are not now."""


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    minute: int
    at: str
    things: list[HouseholdItem]
    jobs: list[Job]
    broken: list[str]
