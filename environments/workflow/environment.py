"""The workflow environment.

A task is three files of the same name: a module in `tasks` that makes the data and the answers, and a specification and
a solution in `content`. The solution reads only what the agent is given, and uses a different method from the answers.
Each `slip("name")` in it marks a tempting mistake, and becomes a play of that name.
"""

import importlib
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partialmethod
from pathlib import Path

import numpy as np

from dualexam.core import Action, Environment
from dualexam.core.base import JsonObject

from .._shared.workbench import TASK_FILE, Run, Write
from .results import GradedOnResults
from .types import CONTENT, RESULTS_FILE, TASKS, Initial, Problem


class Workflow(GradedOnResults):
    """A workbench that holds a specification and data, and is graded on the result files."""

    Initial = Initial

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        return _with_slips(cls, str(initial["task"])) if initial.get("task") in TASKS else cls

    def make_files(self) -> Mapping[str, str]:
        self.problem = _problem(self.initial.task, int(self.np_random.integers(2**31)))
        wanted = self.wanted_outputs()
        heading = (
            f"## Results\n\nLeave them in your home folder. `{RESULTS_FILE}` is one JSON object. All must be right."
        )
        return {TASK_FILE: f"{_content(self.initial.task, 'txt')}\n{heading}\n\n{wanted}\n", **self.problem.files}

    def play_oracle(self, seat: str, slip: str = "") -> Iterator[Action]:
        """Write the reference solution and run it. With `slip`, it makes the mistake of that name."""
        yield Write(path="sheets.py", text=_content("sheets", "py"))
        yield Write(path="solve.py", text=_content(self.initial.task, "py"))
        yield Run(command=f"python solve.py {slip}".strip())


def _content(task: str, suffix: str) -> str:
    return (CONTENT / f"{task.replace('-', '_')}.{suffix}").read_text(encoding="utf-8")


@lru_cache(maxsize=64)
def _problem(task: str, seed: int) -> Problem:
    module = importlib.import_module(f".tasks.{task.replace('-', '_')}", __package__)
    problem: Problem = module.make(np.random.default_rng(seed))
    return problem


@cache
def _with_slips(kind: type[Workflow], task: str) -> type[Workflow]:
    """Return a subclass with one play for each mistake that the task's solution marks."""
    slips = re.findall(r'slip\("([\w-]+)"\)', _content(task, "py"))
    plays = {f"play_{slip.replace('-', '_')}": partialmethod(kind.play_oracle, slip=slip) for slip in slips}
    return type(kind.__name__, (kind,), {**plays, "__module__": kind.__module__})
