"""The base class of environments in which the agent works on files."""

from abc import abstractmethod
from collections.abc import Mapping
from itertools import islice
from typing import ClassVar

import numpy as np
from pydantic import BaseModel

from dualexam.core import PLAYER, Action, Environment, Finish, Frozen, Observation, Text

from ..briefing import rules_beside
from ..sandbox import missing_python
from .types import TOOLS, Read, Search
from .workspace import ToolError, Workspace

TASK_FILE = "TASK.md"
_MAX_EVIDENCE_FILES = 30
_MAX_EVIDENCE_BYTES = 1 << 20


class EmptyState(Frozen):
    """A state with no fields. A command may give other results when it is repeated, so none of them is in the state."""


class Workbench(Environment):
    """An environment that gives the agent a task file, other files, and tools to work on them."""

    version = 1
    State: ClassVar[type[BaseModel]] = EmptyState
    action_sets: ClassVar[Mapping[str, tuple[type[Action], ...]]] = {"default": TOOLS}

    @abstractmethod
    def make_files(self) -> Mapping[str, str]:
        """Return the files that the agent starts with, by path. They must include `TASK_FILE`."""

    @abstractmethod
    def random_attempt(self, rng: np.random.Generator) -> Action:
        """Return a random attempt at the task."""

    @classmethod
    def missing(cls) -> list[str]:
        return missing_python()

    def begin(self) -> None:
        self.start_files = {path: text.encode() for path, text in self.make_files().items()}
        self.workspace = Workspace(self.start_files)
        self.last_output = (
            f"{self.start_files[TASK_FILE].decode().strip()}\n\n# Your files\n\n{self.workspace.listing()}"
        )

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self.last_output = "Nothing was done."
        try:
            if PLAYER in actions:
                self.last_output = self.use(actions[PLAYER])
        except ToolError as error:
            return {PLAYER: str(error)}
        return {}

    def use(self, tool: Action) -> str:
        """Run a tool call, and return the text to show to the agent. Raise `ToolError` to refuse it."""
        return self.workspace.use(tool)

    def observe(self, seat: str) -> Observation:
        return (Text(text=self.last_output),)

    def state(self) -> BaseModel:
        return EmptyState()

    def is_examined(self, path: str) -> bool:
        """Return whether grading needs this file."""
        return False

    def files(self) -> Mapping[str, bytes]:
        """Return the files that grading needs and, for readers of the record, the first other new or changed files."""
        files = {path: data for path, data in sorted(self.workspace.home.items()) if not path.endswith("/")}
        changed = (
            path
            for path, data in files.items()
            if data != self.start_files.get(path) and len(data) <= _MAX_EVIDENCE_BYTES
        )
        return {path: files[path] for path in (*filter(self.is_examined, files), *islice(changed, _MAX_EVIDENCE_FILES))}

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        path = str(rng.choice(list(self.start_files)))
        return (Read(path=path), Search(text=str(rng.integers(100))), self.random_attempt(rng), Finish())[
            rng.integers(4)
        ]
