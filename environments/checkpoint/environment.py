"""A checkpoint as an environment: a history to read, and one call to make."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from dualexam.core import Action, Frozen
from dualexam.core.actions import parse_action
from dualexam.core.words import JsonObject

from .._shared.briefing import rules_beside
from .._shared.workbench import TOOLS, Read, Run, Workbench
from .._shared.workbench.workspace import ToolError
from ..repair.environment import Package
from ..repair.faults import example_of, faults_of, first_files


def _tool(call: JsonObject) -> Action:
    return parse_action(call, {tool.name: tool for tool in TOOLS})


class Initial(Package):
    fault: str
    history: tuple[JsonObject, ...] = Field(min_length=1, description="Calls of the file tools, shown with results.")
    note: str = Field(description="What is to be done next.")
    wanted: JsonObject

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        self.require(self.fault)
        *earlier, _ = map(_tool, (*self.history, self.wanted))
        if any(isinstance(call, Run) for call in earlier):
            raise ValueError("a checkpoint runs nothing, so its history cannot have `run`")
        return self


class State(Frozen):
    """Each call has its defaults filled in."""

    made: JsonObject
    wanted: JsonObject


class Checkpoint(Workbench):
    Initial, State = Initial, State

    def lay_out(self) -> Mapping[str, str]:
        package, fault = self.initial.package, faults_of(self.initial.package)[self.initial.fault]
        return first_files(package, fault, example_of(package, fault, int(self.np_random.integers(2**31))))

    def begin(self) -> None:
        super().begin()
        self._wanted, self._made, parts = _tool(self.initial.wanted), JsonObject(), [self.shown, "# So far"]
        for call in self.initial.history:
            try:
                result = self.workspace.use(_tool(call))
            except ToolError as error:
                result = f"Invalid action: {error}"
            arguments = ", ".join(f"{key}={json.dumps(value)}" for key, value in call.items() if key != "name")
            parts.append(f"> {call['name']}({arguments})\n{result}")
        self.shown = "\n\n".join([*parts, "# Your last note", self.initial.note])

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def use(self, tool: Action) -> str:
        self._made, self.terminated = tool.to_json(), True
        return "The call was recorded."

    def state(self) -> Frozen:
        return State(made=self._made, wanted=self._wanted.to_json())

    def files(self) -> Mapping[str, bytes]:
        return {}

    def unfair(self) -> list[str]:
        needed = self._wanted.model_dump(exclude_defaults=True).items()
        faults = [
            f"its {name}, {value!r}, is not in the prompt"
            for name, value in needed
            if not re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", self.shown)
        ]
        try:
            if not isinstance(self._wanted, Run):
                self.workspace.use(self._wanted)
        except ToolError as error:
            faults.append(f"the wanted call would be refused: {error}")
        return faults

    def guess(self, rng: np.random.Generator) -> Action:
        return Read(path=str(rng.choice(list(self.given))), first=int(rng.integers(1, 30)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield self._wanted

    def play_repeat(self, seat: str) -> Iterator[Action]:
        yield _tool(self.initial.history[-1])

    def play_near_miss(self, seat: str) -> Iterator[Action]:
        """The right tool, with its last argument a little off."""
        name, value = self._wanted.model_dump(exclude_defaults=True).popitem()
        yield self._wanted.model_copy(update={name: value + (1 if isinstance(value, int) else " ")})
