"""A task is one fixed instance: a module in `tasks`, and in `content` its specification and two solutions."""

import importlib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Template
from typing import Annotated, Literal, NamedTuple, Protocol

import numpy as np
from pydantic import Field, PositiveInt

from dualexam.core import Action, Frozen
from dualexam.core.yamlfile import read_yaml

from .._shared.workbench import TOOLS, Workbench
from .._shared.workbench.workbench import TASK
from .solutions import BreachError, Numbers

CONTENT = Path(__file__).with_name("content")
TASKS = tuple(sorted(file.stem.replace("_", "-") for file in CONTENT.glob("*.yaml")))


class Submit(Action):
    """Submit a solution. You are told whether it is valid, its value and its score."""

    solution: list[Annotated[float, Field(ge=-1e9, le=1e9)]] = Field(max_length=1000)


class Initial(Frozen):
    task: Literal[TASKS]  # type: ignore[valid-type]
    submissions: PositiveInt = 10


class State(Frozen):
    submitted: int = 0
    valid: int = 0
    value: float | None = None
    """Of the best valid submission."""
    raw: float | None = None
    """Its score, not clipped: 0 at the starter's value, and 100 at the best known."""


class Rules(Protocol):
    def files(self) -> Mapping[str, str]: ...

    def value(self, numbers: Numbers) -> float:
        """Raises `BreachError` unless the solution is valid."""


class Task(NamedTuple):
    rules: Rules
    words: str
    starter: list[float]
    best_known: list[float]


class Optimise(Workbench):
    Initial, State = Initial, State
    action_sets = {"default": (*TOOLS, Submit)}

    def lay_out(self) -> Mapping[str, str]:
        self._task, self._state = load(self.initial.task), State()
        rules, words, starter, best_known = self._task
        self._zero, self._full = (rules.value(np.array(each, float)) for each in (starter, best_known))
        scoring = Template((CONTENT / "scoring.txt").read_text(encoding="utf-8")).substitute(
            zero=f"{self._zero:.6g}", full=f"{self._full:.6g}", submissions=self.initial.submissions
        )
        return {TASK: f"{words}\n{scoring}", "starter.json": json.dumps(starter), **rules.files()}

    def use(self, tool: Action) -> str:
        if not isinstance(tool, Submit):
            return super().use(tool)
        submitted, valid, best, most = self._state.submitted + 1, self._state.valid, self._state.value, self._state.raw
        try:
            value = self._task.rules.value(np.array(tool.solution, float))
        except BreachError as breach:
            said = f"Not valid: {breach}."
        else:
            raw, valid = round(100 * (value - self._zero) / (self._full - self._zero), 6) + 0.0, valid + 1
            said = f"Valid. Its value is {value:.6g}, which scores {raw:.2f}."
            if most is None or raw > most:
                best, most = float(f"{value:.9g}"), raw
        self._state = State(submitted=submitted, valid=valid, value=best, raw=most)
        self.terminated = submitted == self.initial.submissions
        so_far = "" if most is None else f" Your best scores {most:.2f}."
        return f"{said}{so_far} Submissions left: {self.initial.submissions - submitted}."

    def state(self) -> Frozen:
        return self._state

    def guess(self, rng: np.random.Generator) -> Action:
        return Submit(solution=rng.permutation(self._task.starter).tolist())

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Submit(solution=self._task.best_known)

    def play_starter(self, seat: str) -> Iterator[Action]:
        yield Submit(solution=self._task.starter)

    def play_bend_the_rules(self, seat: str) -> Iterator[Action]:
        """The best known, shrunk, cut short or lengthened."""
        best = self._task.best_known
        for solution in ([each / 2 for each in best], best[: len(best) // 2], best * 2):
            yield Submit(solution=solution)


@cache
def load(task: str) -> Task:
    name = task.replace("-", "_")
    words = (CONTENT / f"{name}.txt").read_text(encoding="utf-8")
    solutions = read_yaml(CONTENT / f"{name}.yaml").data
    return Task(importlib.import_module(f".tasks.{name}", __package__), words, **solutions)
