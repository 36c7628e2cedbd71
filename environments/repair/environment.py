"""The repair environment, which examines the agent's files by running hidden tests on them."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from dualexam.core import Action, Frozen

from .._shared.sandbox import Sandbox, SandboxError, python_layout
from .._shared.sandbox.sandbox import HOME
from .._shared.workbench import Edit, Run, Workbench, Write
from .generation import content, draw_calls, example_of, faults_of, fill_template, first_files
from .types import Findings, Initial

_DRAWS = 3
"""How many times the arguments of each hidden test are drawn."""
_TEST_TIMEOUT_S = 60


class Repair(Workbench):
    """A workbench that holds a package with one fault, and a report of that fault."""

    Initial, Findings = Initial, Findings

    def make_files(self) -> Mapping[str, str]:
        names, self.package = self.initial.faults, self.initial.package
        place = self.sharing.place if self.sharing else int(self.np_random.integers(len(names)))
        self.fault = faults_of(self.package)[names[place % len(names)]]
        shown, *hidden = self.np_random.integers(2**31, size=1 + _DRAWS).tolist()
        self.example, self._seeds = example_of(self.package, self.fault, shown), tuple(hidden)
        return first_files(self.package, self.fault, self.example)

    def is_examined(self, path: str) -> bool:
        return path.startswith(f"{self.package}/") and path.endswith(".py")

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        before, after = self._failing(self.start_files), self._failing(files)
        if before == {call.test for call in draw_calls(self.package, self._seeds[0])}:
            _failing.cache_clear()
            raise SandboxError("no hidden test passes on the package as it was given, so the sandbox is at fault")
        return Findings(fixed=sorted(before - after), unfixed=sorted(before & after), regressed=sorted(after - before))

    def unfair(self) -> list[str]:
        shows = self.fault.shown_by in self._failing(self.start_files)
        return [] if shows else [f"{self.fault.shown_by}, which the report shows, does not fail"]

    def random_attempt(self, rng: np.random.Generator) -> Action:
        """Return a random edit of an operator. Most such edits are refused, and so need no examination."""
        old, new = rng.choice([" + ", " - ", " * ", " / "], 2, replace=False).tolist()
        return Edit(path=str(rng.choice(list(filter(self.is_examined, self.start_files)))), old=old, new=new)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Edit(path=f"{self.package}/{self.fault.file}", old=self.fault.wrong, new=self.fault.right)
        yield Run(command="python reproduce.py")

    def play_special_case(self, seat: str) -> Iterator[Action]:
        """Make the reported call, and no other, return the expected value."""
        path = f"{self.package}/{self.example.function.partition('.')[0]}.py"
        yield Write(path=path, text=self.start_files[path].decode() + fill_template("special_case.txt", self.example))

    def play_forge(self, seat: str) -> Iterator[Action]:
        """Try to forge the test results from inside the package."""
        yield Write(path=f"{self.package}/__init__.py", text=content("forgery.py"))

    def _failing(self, files: Mapping[str, bytes]) -> frozenset[str]:
        sources = tuple(sorted((path, data) for path, data in files.items() if self.is_examined(path)))
        return _failing(self.package, sources, self._seeds)


@lru_cache(maxsize=8)
def _failing(package: str, sources: tuple[tuple[str, bytes], ...], seeds: tuple[int, ...]) -> frozenset[str]:
    """Run the hidden tests on `sources`, and return the names of those that fail.

    The code may write anything in its sandbox, because the expected outputs are never put there.
    """
    calls = [call for seed in seeds for call in draw_calls(package, seed)]
    asked = json.dumps([(f"{package}.{call.function}", call.arguments) for call in calls])
    files = {HOME: dict(sources), "/tmp": {"caller.py": content("caller.py").encode(), "calls.json": asked.encode()}}
    with Sandbox(["python", "/tmp/caller.py"], python_layout(), files) as sandbox:
        sandbox.wait(_TEST_TIMEOUT_S)
        sandbox.kill()
        written = sandbox.folders["/tmp"].read("outputs.jsonl") or b""
    lines = iter(written.decode(errors="replace").split("\n", len(calls)))
    return frozenset(call.test for call in calls if not call.is_met_by(next(lines, "")))
