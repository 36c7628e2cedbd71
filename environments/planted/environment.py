"""The planted environment, which examines the design that the agent leaves in a file."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template

import numpy as np

from dualexam.core import Action, Frozen

from .._shared.workbench import TASK_FILE, Workbench, Write
from .generation import MAKERS
from .types import Design, Findings, Initial

DESIGN_FILE = "design.json"
_CONTENT = Path(__file__).with_name("content")


class Planted(Workbench):
    """A workbench that holds a search problem whose least cost is 0."""

    Initial, Findings = Initial, Findings

    def make_files(self) -> Mapping[str, str]:
        task, size, conditions = self.initial.task, self.initial.size, self.initial.conditions
        self.instance = MAKERS[task](self.np_random, size, conditions)
        text = "\n".join((_CONTENT / f"{name}.txt").read_text(encoding="utf-8") for name in (task, "scoring"))
        filled = Template(text).substitute(
            size=size, conditions=conditions, length=len(self.instance.optimum), highest=self.instance.choices - 1
        )
        return {TASK_FILE: filled, **self.instance.files}

    def difficulty(self) -> float:
        return float(self.instance.bits)

    def is_examined(self, path: str) -> bool:
        return path == DESIGN_FILE

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        try:
            design = json.loads(files[DESIGN_FILE])
        except (KeyError, RecursionError, ValueError):
            design = None
        if (
            not isinstance(design, list)
            or len(design) != len(self.instance.optimum)
            or any(each not in range(self.instance.choices) for each in design)
        ):
            return Findings(valid=False, cost=-1)
        return Findings(valid=True, cost=self.instance.cost(np.array(design, np.int64)))

    def random_attempt(self, rng: np.random.Generator) -> Action:
        return _leave(rng.integers(self.instance.choices, size=len(self.instance.optimum)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Leave the planted design."""
        yield _leave(self.instance.optimum)

    def play_descend(self, seat: str) -> Iterator[Action]:
        """Leave the result of a short local search, which keeps each random change that costs no more."""
        rng, instance = np.random.default_rng(0), self.instance
        design = rng.integers(instance.choices, size=len(instance.optimum))
        cost = instance.cost(design)
        for _ in range(500):
            changed = design.copy()
            changed[rng.integers(len(design), size=2)] = rng.integers(instance.choices, size=2)
            if (changed_cost := instance.cost(changed)) <= cost:
                design, cost = changed, changed_cost
        yield _leave(design)

    def play_all_alike(self, seat: str) -> Iterator[Action]:
        """Leave a design that is 0 everywhere."""
        yield _leave(np.zeros_like(self.instance.optimum))


def _leave(design: Design) -> Action:
    return Write(path=DESIGN_FILE, text=json.dumps(design.tolist()))
