"""The base of the workbenches that are graded on result files."""

import json
from collections.abc import Mapping

import numpy as np

from dualexam.core import Action, Frozen, InputError

from .._shared.workbench import Workbench, Write
from .types import RESULTS_FILE, Findings, Problem


class GradedOnResults(Workbench):
    """A workbench whose `initial` names a `task` and its `outputs`, which are compared with a problem's answers."""

    Findings = Findings
    problem: Problem

    def wanted_outputs(self) -> str:
        """Return a line for each output. Raises `InputError` if the problem has no answer for one."""
        outputs, answers = self.initial.outputs, self.problem.answers
        if unknown := outputs.keys() - answers.keys():
            raise InputError(f"{self.initial.task} has no output {min(unknown)!r}: {', '.join(answers)}")
        return "\n".join(output.line(name) for name, output in outputs.items())

    def is_examined(self, path: str) -> bool:
        return any(path == output.file(name) for name, output in self.initial.outputs.items())

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        outputs, answers = self.initial.outputs.items(), self.problem.answers
        return Findings(errors={name: round(output.error(name, files, answers[name]), 6) for name, output in outputs})

    def random_attempt(self, rng: np.random.Generator) -> Action:
        return Write(path=RESULTS_FILE, text=json.dumps({name: rng.lognormal() for name in self.initial.outputs}))
