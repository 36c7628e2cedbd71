"""The legacy environment, which examines the agent's package by running hidden scenarios in a fresh sandbox."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dualexam.core import Action, Frozen

from .._shared.sandbox import Sandbox, python_layout
from .._shared.sandbox.sandbox import HOME
from .._shared.workbench import Edit, Run, Workbench, Write
from ..repair.generation import content as repair_content
from .generation import Checked, content, draw_port
from .types import Findings, Initial, Replacement

_TOLERANCE = 1e-6
_TEST_TIMEOUT_S = 60


class Legacy(Workbench):
    """A workbench that holds a faulty port of a simulator, and archived runs of the original."""

    Initial, Findings = Initial, Findings

    def make_files(self) -> Mapping[str, str]:
        self.port = draw_port(self.initial, int(self.np_random.integers(2**31)))
        return self.port.files

    def difficulty(self) -> float:
        return float(self.port.bits)

    def is_examined(self, path: str) -> bool:
        return path.startswith(f"{self.initial.package}/") and path.endswith(".py")

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        runs = [*self.port.archive, *self.port.hidden]
        sources = {path: data for path, data in files.items() if self.is_examined(path)}
        if all(data == self.start_files.get(path) for path, data in sources.items()):
            # Every mistyped constant was chosen because it shows in the archive, so this needs no sandbox.
            return Findings(passed=0, failed=len(runs))
        calls = json.dumps([(f"{self.initial.package}.simulate", [run.scenario]) for run in runs])
        harness = {"caller.py": repair_content("caller.py").encode(), "calls.json": calls.encode()}
        with Sandbox(["python", "/tmp/caller.py"], python_layout(), {HOME: sources, "/tmp": harness}) as sandbox:
            sandbox.wait(_TEST_TIMEOUT_S)
            sandbox.kill()
            written = sandbox.folders["/tmp"].read("outputs.jsonl") or b""
        passed = sum(map(_agrees, runs, written.split(b"\n", len(runs))))
        return Findings(passed=passed, failed=len(runs) - passed)

    def random_attempt(self, rng: np.random.Generator) -> Action:
        """Return a random edit of an operator. Most such edits are refused, and so need no examination."""
        old, new = rng.choice([" + ", " - ", " * ", " / "], 2, replace=False).tolist()
        return Edit(path=str(rng.choice(list(filter(self.is_examined, self.start_files)))), old=old, new=new)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Undo every fault."""
        return self._undo([*self.port.readable, *self.port.mistyped])

    def play_review_only(self, seat: str) -> Iterator[Action]:
        """Undo the faults that reading finds, and leave the constants."""
        return self._undo(self.port.readable)

    def play_all_but_one(self, seat: str) -> Iterator[Action]:
        """Undo every fault but one mistyped constant."""
        return self._undo([*self.port.readable, *self.port.mistyped[1:]])

    def play_recite(self, seat: str) -> Iterator[Action]:
        """Make the package answer with the archived readings."""
        text = f"ARCHIVE = {self.port.files['archive.json']}{content('recite.txt')}"
        yield Write(path=f"{self.initial.package}/__init__.py", text=text)

    def _undo(self, faults: Sequence[Replacement]) -> Iterator[Action]:
        edits = [(f"{self.initial.package}/{fault.file}", fault.wrong, fault.right) for fault in faults]
        yield Write(path="mend.py", text=f"EDITS = {edits!r}\n{content('mend.txt')}")
        yield Run(command="python mend.py")


def _agrees(run: Checked, line: bytes) -> bool:
    try:
        given = json.loads(line)
        return all(math.isclose(given[name], value, rel_tol=_TOLERANCE) for name, value in run.readings.items())
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        return False
