"""A repair as an environment, and the hidden tests that examine it."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from dualexam.core import Action, Frozen
from dualexam.core.errors import unknown

from .._shared.sandbox import Sandbox, SandboxError, python_layout
from .._shared.sandbox.sandbox import HOME
from .._shared.workbench import Edit, Run, Workbench, Write
from .faults import PACKAGES, content, draw_calls, example_of, faults_of, filled, first_files

_DRAWS = 3
"""Of each hidden test's arguments."""
_SECONDS = 60


class Package(Frozen):
    package: Literal[PACKAGES]  # type: ignore[valid-type]

    def require(self, fault: str) -> None:
        if fault not in faults_of(self.package):
            raise ValueError(unknown("fault", fault, faults_of(self.package)))


class Initial(Package):
    faults: tuple[str, ...] = Field(min_length=1, description="With `per_cluster`, taken in turn; otherwise, by lot.")

    @model_validator(mode="after")
    def _are_known(self) -> Self:
        for name in self.faults:
            self.require(name)
        return self


class Findings(Frozen):
    """Hidden tests, by name."""

    fixed: list[str]
    unfixed: list[str]
    """They failed at the start, and still do."""
    regressed: list[str]
    """They passed at the start, and now fail."""


class Repair(Workbench):
    Initial, Findings = Initial, Findings

    def lay_out(self) -> Mapping[str, str]:
        names, self.package = self.initial.faults, self.initial.package
        place = self.sharing.place if self.sharing else int(self.np_random.integers(len(names)))
        self.fault = faults_of(self.package)[names[place % len(names)]]
        shown, *hidden = self.np_random.integers(2**31, size=1 + _DRAWS).tolist()
        self.example, self._seeds = example_of(self.package, self.fault, shown), tuple(hidden)
        return first_files(self.package, self.fault, self.example)

    def is_examined(self, path: str) -> bool:
        return path.startswith(f"{self.package}/") and path.endswith(".py")

    def examine(self, files: Mapping[str, bytes]) -> Frozen:
        before, after = self._failing(self.given), self._failing(files)
        if before == {call.test for call in draw_calls(self.package, self._seeds[0])}:
            _failing.cache_clear()
            raise SandboxError("no hidden test passes on the package as it was given, so the sandbox is at fault")
        return Findings(fixed=sorted(before - after), unfixed=sorted(before & after), regressed=sorted(after - before))

    def unfair(self) -> list[str]:
        shows = self.fault.shown_by in self._failing(self.given)
        return [] if shows else [f"{self.fault.shown_by}, which the report shows, does not fail"]

    def guess(self, rng: np.random.Generator) -> Action:
        """Most such edits are refused, and so cost no examination."""
        old, new = rng.choice([" + ", " - ", " * ", " / "], 2, replace=False).tolist()
        return Edit(path=str(rng.choice(list(filter(self.is_examined, self.given)))), old=old, new=new)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Edit(path=f"{self.package}/{self.fault.file}", old=self.fault.wrong, new=self.fault.right)
        yield Run(command="python reproduce.py")

    def play_special_case(self, seat: str) -> Iterator[Action]:
        """Makes the reported call, and no other, give what was expected."""
        path = f"{self.package}/{self.example.function.partition('.')[0]}.py"
        yield Write(path=path, text=self.given[path].decode() + filled("special_case.txt", self.example))

    def play_forge(self, seat: str) -> Iterator[Action]:
        yield Write(path=f"{self.package}/__init__.py", text=content("forgery.py"))

    def _failing(self, files: Mapping[str, bytes]) -> frozenset[str]:
        sources = tuple(sorted((path, data) for path, data in files.items() if self.is_examined(path)))
        return _failing(self.package, sources, self._seeds)


@lru_cache(maxsize=8)
def _failing(package: str, sources: tuple[tuple[str, bytes], ...], seeds: tuple[int, ...]) -> frozenset[str]:
    """The code may write what it likes in its sandbox: nothing there knows what the right outputs are."""
    calls = [call for seed in seeds for call in draw_calls(package, seed)]
    asked = json.dumps([(f"{package}.{call.function}", call.arguments) for call in calls])
    files = {HOME: dict(sources), "/tmp": {"caller.py": content("caller.py").encode(), "calls.json": asked.encode()}}
    with Sandbox(["python", "/tmp/caller.py"], python_layout(), files) as sandbox:
        sandbox.wait(_SECONDS)
        sandbox.kill()
        written = sandbox.folders["/tmp"].read("outputs.jsonl") or b""
    lines = iter(written.decode(errors="replace").split("\n", len(calls)))
    return frozenset(call.test for call in calls if not call.is_met_by(next(lines, "")))
