"""A task is three files of one name: data and answers in `tasks`, and a specification and a solution in `content`.

The solution reads only what the agent is given, and uses another method than the answers do. Each `slip("name")` in it
is a tempting mistake, and a play of that name.
"""

import importlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partialmethod
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from dualexam.core import Action, Environment, Frozen, InputError
from dualexam.core.words import JsonObject

from .._shared.workbench import Run, Workbench, Write
from .._shared.workbench.workbench import TASK
from .outputs import RESULTS, Output
from .problem import Problem

CONTENT = Path(__file__).with_name("content")
TASKS = tuple(sorted(file.stem.replace("_", "-") for file in CONTENT.glob("*.txt")))


class Initial(Frozen):
    task: Literal[TASKS]  # type: ignore[valid-type]
    outputs: dict[str, Output] = Field(min_length=1)


class Findings(Frozen):
    errors: dict[str, float]
    """By output, in tolerances: 1 is just within."""


class Workflow(Workbench):
    Initial, Findings = Initial, Findings

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        return _with_slips(cls, str(initial["task"])) if initial.get("task") in TASKS else cls

    def lay_out(self) -> Mapping[str, str]:
        self.problem = _problem(self.initial.task, int(self.np_random.integers(2**31)))
        if unknown := self.initial.outputs.keys() - self.problem.answers.keys():
            raise InputError(f"{self.initial.task} has no output {min(unknown)!r}: {', '.join(self.problem.answers)}")
        wanted = "\n".join(output.line(name) for name, output in self.initial.outputs.items())
        heading = f"## Results\n\nLeave them in your home folder. `{RESULTS}` is one JSON object. All must be right."
        return {TASK: f"{_content(self.initial.task, 'txt')}\n{heading}\n\n{wanted}\n", **self.problem.files}

    def is_examined(self, path: str) -> bool:
        return any(path == output.file(name) for name, output in self.initial.outputs.items())

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        outputs, answers = self.initial.outputs.items(), self.problem.answers
        return Findings(errors={name: round(output.error(name, files, answers[name]), 6) for name, output in outputs})

    def guess(self, rng: np.random.Generator) -> Action:
        return Write(path=RESULTS, text=json.dumps({name: rng.lognormal() for name in self.initial.outputs}))

    def play_oracle(self, seat: str, slip: str = "") -> Iterator[Action]:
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
    slips = re.findall(r'slip\("([\w-]+)"\)', _content(task, "py"))
    plays = {f"play_{slip.replace('-', '_')}": partialmethod(kind.play_oracle, slip=slip) for slip in slips}
    return type(kind.__name__, (kind,), {**plays, "__module__": kind.__module__})
