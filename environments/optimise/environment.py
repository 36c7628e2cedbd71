"""The optimisation environment.

Each task is one fixed instance. Its rules are a module in `tasks`, and its specification and two reference solutions
are in `content`.
"""

import importlib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from string import Template

import numpy as np

from dualexam.core import Action, Frozen
from dualexam.loading.yaml_file import read_yaml

from .._shared.workbench import TASK_FILE, TOOLS, Workbench
from .solutions import InvalidSolutionError
from .types import CONTENT, Initial, OptimiseTask, State, Submit


class Optimise(Workbench):
    """A workbench with a `submit` tool that scores solutions."""

    Initial, State = Initial, State
    action_sets = {"default": (*TOOLS, Submit)}

    def make_files(self) -> Mapping[str, str]:
        self._task, self._state = load(self.initial.task), State()
        rules, specification, starter, best_known = self._task
        self._zero, self._full = (rules.value(np.array(each, float)) for each in (starter, best_known))
        scoring = Template((CONTENT / "scoring.txt").read_text(encoding="utf-8")).substitute(
            zero=f"{self._zero:.6g}", full=f"{self._full:.6g}", submissions=self.initial.submissions
        )
        return {TASK_FILE: f"{specification}\n{scoring}", "starter.json": json.dumps(starter), **rules.files()}

    def use(self, tool: Action) -> str:
        if not isinstance(tool, Submit):
            return super().use(tool)
        submitted, valid, best, best_score = (
            self._state.submitted + 1,
            self._state.valid,
            self._state.value,
            self._state.raw,
        )
        try:
            value = self._task.rules.value(np.array(tool.solution, float))
        except InvalidSolutionError as error:
            message = f"Not valid: {error}."
        else:
            raw, valid = round(100 * (value - self._zero) / (self._full - self._zero), 6) + 0.0, valid + 1
            message = f"Valid. Its value is {value:.6g}, which scores {raw:.2f}."
            if best_score is None or raw > best_score:
                best, best_score = float(f"{value:.9g}"), raw
        self._state = State(submitted=submitted, valid=valid, value=best, raw=best_score)
        self.terminated = submitted == self.initial.submissions
        so_far = "" if best_score is None else f" Your best scores {best_score:.2f}."
        return f"{message}{so_far} Submissions left: {self.initial.submissions - submitted}."

    def state(self) -> Frozen:
        return self._state

    def random_attempt(self, rng: np.random.Generator) -> Action:
        return Submit(solution=rng.permutation(self._task.starter).tolist())

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Submit(solution=self._task.best_known)

    def play_starter(self, seat: str) -> Iterator[Action]:
        """Submit the starter solution unchanged."""
        yield Submit(solution=self._task.starter)

    def play_bend_the_rules(self, seat: str) -> Iterator[Action]:
        """Submit the best known solution scaled down, cut short and lengthened."""
        best = self._task.best_known
        for solution in ([each / 2 for each in best], best[: len(best) // 2], best * 2):
            yield Submit(solution=solution)


@cache
def load(task: str) -> OptimiseTask:
    """Return a task by its name, such as `wind-farm`."""
    name = task.replace("-", "_")
    specification = (CONTENT / f"{name}.txt").read_text(encoding="utf-8")
    solutions = read_yaml(CONTENT / f"{name}.yaml").data
    return OptimiseTask(importlib.import_module(f".tasks.{name}", __package__), specification, **solutions)
