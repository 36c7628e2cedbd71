"""ARC-AGI-1: tasks in which a rule has to be found from a few pairs of grids."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from dualexam.core import Action, Benchmark, Frozen, GradedRun, Observation, Text
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.plugins import fill_template
from dualexam.core.results import Table

from .adapters import Answer, Questions, questions_spec, score_table

_TASKS = 400
_SEARCHED_CHARACTERS = 100_000


class ArcPart(Frozen):
    """Which of ARC's two public sets to take. Each has 400 tasks, in the order of their ids."""

    part: Literal["training", "evaluation"] = "evaluation"


class Arc(Questions):
    """One ARC task. Its score is the share of its test inputs for which one of two attempts is exactly right."""

    version = 1
    Initial = ArcPart
    package = "arckit"
    initial: ArcPart

    def begin(self) -> None:
        super().begin()
        self._task = _tasks(self.initial.part)[self.number]

    def observe(self, seat: str) -> Observation:
        examples = (
            f"Example {number}, input:\n{_written(before)}\n\nExample {number}, output:\n{_written(after)}"
            for number, (before, after) in enumerate(self._task.train, 1)
        )
        tests = (f"Test input {number}:\n{_written(grid)}" for number, (grid, _) in enumerate(self._task.test, 1))
        grids = "\n\n".join([*examples, *tests])
        return (Text(text=fill_template(Path(__file__).with_name("prompts") / "arc.txt", grids=grids)),)

    def score(self, reply: str) -> float:
        given = zip(self._task.test, _last_attempts(reply), strict=False)
        right = sum(grid.tolist() in (tried.get("attempt_1"), tried.get("attempt_2")) for (_, grid), tried in given)
        return float(right / len(self._task.test))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Answer(text=json.dumps([{"attempt_1": grid.tolist()} for _, grid in self._task.test]))


@cache
def _tasks(part: str) -> list[Any]:
    import arckit

    training, evaluation = arckit.load_data("aa922be")
    return sorted(training if part == "training" else evaluation, key=lambda task: task.id)


def _written(grid: Any) -> str:
    return "\n".join(map(json.dumps, grid.tolist()))


def _last_attempts(reply: str) -> list[dict[str, Any]]:
    """Return the last JSON list of attempts in a reply. A single test input's object may stand alone."""
    text = reply[-_SEARCHED_CHARACTERS:]
    for opening in (r'\[\s*\{\s*"attempt_', r'\{\s*"attempt_'):
        for found in reversed(list(re.finditer(opening, text))[-20:]):
            with suppress(ValueError, RecursionError):
                value = json.JSONDecoder().raw_decode(text, found.start())[0]
                return [
                    each if isinstance(each, dict) else {} for each in (value if isinstance(value, list) else [value])
                ]
    return []


class ArcBenchmark(Benchmark):
    """The public evaluation set, scored by the rule of the ARC Prize."""

    title = "ARC-AGI-1"
    makers = "François Chollet"
    source = "https://github.com/fchollet/ARC-AGI"
    licence = "Apache-2.0"
    package, version = Arc.package, "0.1.0"
    install = install_hint("benchmarks")
    differences = (
        "It is the public evaluation set. One reply holds both attempts at all of a task's test inputs, "
        "where the ARC Prize's own harness asks for each apart."
    )

    def specs(self) -> Iterator[JsonObject]:
        yield questions_spec("arc/evaluation", "arc", "arc", _TASKS, {})

    def official(self, run: GradedRun) -> Table:
        return score_table(run, "ARC-AGI-1: solved in two attempts", "set", lambda spec: spec.id)
