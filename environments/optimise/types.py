"""The settings, state, action and task types of the optimisation environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import Field, PositiveInt

from dualexam.core import Action, Frozen

from .solutions import Numbers

CONTENT = Path(__file__).with_name("content")
TASKS = tuple(sorted(file.stem.replace("_", "-") for file in CONTENT.glob("*.yaml")))


class Submit(Action):
    """Submit a solution. You are told whether it is valid, its value and its score."""

    solution: list[Annotated[float, Field(ge=-1e9, le=1e9)]] = Field(max_length=1000)


class Initial(Frozen):
    """The task, and the number of submissions that the agent may make."""

    task: Literal[TASKS]  # type: ignore[valid-type]
    submissions: PositiveInt = 10


class State(Frozen):
    """The submissions so far."""

    submitted: int = 0
    valid: int = 0
    value: float | None = None
    """The value of the best valid submission."""
    raw: float | None = None
    """The score of that submission, before clipping. It is 0 at the starter's value and 100 at the best known value."""


class TaskRules(Protocol):
    """What each module in `tasks` provides."""

    def files(self) -> Mapping[str, str]:
        """Return the data files that the agent is given, by name."""

    def value(self, numbers: Numbers) -> float:
        """Return the value of a solution. Raise `InvalidSolutionError` unless it is valid."""


class OptimiseTask(NamedTuple):
    """A task's rules, its specification and its two reference solutions."""

    rules: TaskRules
    specification: str
    starter: list[float]
    best_known: list[float]
