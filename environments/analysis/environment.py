"""The analysis environment.

A study is three files of the same name: a module in `tasks` that simulates the records, and a statement of the goal and
a solution in `content`. The solution reads only the agent's files, and is not told which defects they have. Each
`slip("name")` in it overlooks the defect of that name.
"""

import importlib
import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np

from dualexam.core import Action, Frozen, InputError

from .._shared.workbench import TASK_FILE, Run, Workbench, Write
from ..workflow.types import CONTENT as WORKFLOW_CONTENT
from ..workflow.types import RESULTS_FILE, Findings, Problem
from .types import Initial, Study

CONTENT = Path(__file__).with_name("content")


class Analysis(Workbench):
    """A workbench that holds raw records with defects, and is graded on the result files."""

    Initial, Findings = Initial, Findings

    def make_files(self) -> Mapping[str, str]:
        task, outputs = self.initial.task, self.initial.outputs
        self.defects = tuple(self.np_random.permutation(study(task).DEFECTS)[: self.initial.defects].tolist())
        self.problem = _problem(task, int(self.np_random.integers(2**31)), self.defects)
        if unknown := outputs.keys() - self.problem.answers.keys():
            raise InputError(f"{task} has no output {min(unknown)!r}: {', '.join(self.problem.answers)}")
        wanted = "\n".join(output.line(name) for name, output in outputs.items())
        text = f"{_read(CONTENT / f'{task}.txt')}\n{_read(CONTENT / 'results.txt')}\n{wanted}\n"
        return {TASK_FILE: text, **self.problem.files}

    def difficulty(self) -> float:
        """Return the number of corrections without which the solution misses a tolerance."""
        return float(len(self.defects))

    def is_examined(self, path: str) -> bool:
        return any(path == output.file(name) for name, output in self.initial.outputs.items())

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        outputs, answers = self.initial.outputs.items(), self.problem.answers
        return Findings(errors={name: round(output.error(name, files, answers[name]), 6) for name, output in outputs})

    def random_attempt(self, rng: np.random.Generator) -> Action:
        return Write(path=RESULTS_FILE, text=json.dumps({name: rng.lognormal() for name in self.initial.outputs}))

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
