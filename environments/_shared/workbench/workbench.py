"""An environment in which the agent works on files."""

from abc import abstractmethod
from collections.abc import Mapping
from itertools import islice
from typing import ClassVar

import numpy as np
from pydantic import BaseModel

from dualexam.core import PLAYER, Action, Environment, Finish, Frozen, Observation, Text

from ..briefing import rules_beside
from ..sandbox import missing_python
from .tools import TOOLS, Read, Search
from .workspace import ToolError, Workspace

TASK = "TASK.md"
_MOST_EVIDENCE = 30
_MOST_EVIDENCE_BYTES = 1 << 20


class Idle(Frozen):
    """What a command does need not repeat, so none of it is in the state."""


class Workbench(Environment):
    version = 1
    State: ClassVar[type[BaseModel]] = Idle
    action_sets: ClassVar[Mapping[str, tuple[type[Action], ...]]] = {"default": TOOLS}

    @abstractmethod
    def lay_out(self) -> Mapping[str, str]:
        """The first files, with `TASK` among them."""

    @abstractmethod
    def guess(self, rng: np.random.Generator) -> Action:
        """A random try at the task."""

    @classmethod
    def missing(cls) -> list[str]:
        return missing_python()

    def begin(self) -> None:
        self.given = {path: text.encode() for path, text in self.lay_out().items()}
        self.workspace = Workspace(self.given)
        self.shown = f"{self.given[TASK].decode().strip()}\n\n# Your files\n\n{self.workspace.listing()}"

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self.shown = "Nothing was done."
        try:
            if PLAYER in actions:
                self.shown = self.use(actions[PLAYER])
        except ToolError as error:
            return {PLAYER: str(error)}
        return {}

    def use(self, tool: Action) -> str:
        return self.workspace.use(tool)

    def observe(self, seat: str) -> Observation:
        return (Text(text=self.shown),)

    def state(self) -> BaseModel:
        return Idle()

    def is_examined(self, path: str) -> bool:
        """Whether grading needs this file."""
        return False

    def files(self) -> Mapping[str, bytes]:
        """What grading needs, and for a reader of the record, the first others that are new or changed."""
        files = {path: data for path, data in sorted(self.workspace.home.items()) if not path.endswith("/")}
        changed = (
            path for path, data in files.items() if data != self.given.get(path) and len(data) <= _MOST_EVIDENCE_BYTES
        )
        return {path: files[path] for path in (*filter(self.is_examined, files), *islice(changed, _MOST_EVIDENCE))}

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        path = str(rng.choice(list(self.given)))
        return (Read(path=path), Search(text=str(rng.integers(100))), self.guess(rng), Finish())[rng.integers(4)]
