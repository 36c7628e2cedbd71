"""The analysis environment.

A study is three files of the same name: a module in `tasks` that simulates the records, and a statement of the goal and
a solution in `content`. The solution reads only the agent's files, and is not told which defects they have. Each
`slip("name")` in it overlooks the defect of that name.
"""

import importlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np

from dualexam.core import Action

from .._shared.workbench import TASK_FILE, Run, Write
from ..workflow.results import GradedOnResults
from ..workflow.types import CONTENT as WORKFLOW_CONTENT
from ..workflow.types import Problem
from .types import Initial, Study

CONTENT = Path(__file__).with_name("content")


class Analysis(GradedOnResults):
    """A workbench that holds raw records with defects, and is graded on the result files."""

    Initial = Initial

    def make_files(self) -> Mapping[str, str]:
        task = self.initial.task
        self.defects = tuple(self.np_random.permutation(study(task).DEFECTS)[: self.initial.defects].tolist())
        self.problem = _problem(task, int(self.np_random.integers(2**31)), self.defects)
        wanted = self.wanted_outputs()
        text = f"{_read(CONTENT / f'{task}.txt')}\n{_read(CONTENT / 'results.txt')}\n{wanted}\n"
        return {TASK_FILE: text, **self.problem.files}

    def difficulty(self) -> float:
        """Return the number of corrections without which the solution misses a tolerance."""
        return float(len(self.defects))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Write the reference solution and run it."""
        return self._solve(overlooked=())

    def play_face_value(self, seat: str) -> Iterator[Action]:
        """Take every record as it stands."""
        return self._solve(overlooked=self.defects)

    def play_all_but_one(self, seat: str) -> Iterator[Action]:
        """Correct every defect but one."""
        return self._solve(overlooked=self.defects[:1])

    def _solve(self, overlooked: tuple[str, ...]) -> Iterator[Action]:
        yield Write(path="sheets.py", text=_read(WORKFLOW_CONTENT / "sheets.py"))
        yield Write(path="solve.py", text=_read(CONTENT / f"{self.initial.task}.py"))
        yield Run(command=" ".join(["python solve.py", *overlooked]))


def study(task: str) -> Study:
    """Return the module that simulates a study."""
    return cast(Study, importlib.import_module(f".tasks.{task}", __package__))


@lru_cache(maxsize=16)
def _problem(task: str, seed: int, defects: tuple[str, ...]) -> Problem:
    return study(task).make(np.random.default_rng(seed), defects)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
