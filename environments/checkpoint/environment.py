"""The checkpoint environment: the agent reads a history of tool calls, and makes the next one."""

import json
import re
from collections.abc import Iterator, Mapping

import numpy as np

from dualexam.core import Action, Frozen
from dualexam.core.base import JsonObject

from .._shared.briefing import rules_beside
from .._shared.workbench import Read, Run, Workbench
from .._shared.workbench.workspace import ToolError
from ..repair.generation import example_of, faults_of, first_files
from .types import Initial, State, parse_tool_call


class Checkpoint(Workbench):
    """A repair that is shown part of the way through, and ends after one tool call."""

    Initial, State = Initial, State

    def make_files(self) -> Mapping[str, str]:
        package, fault = self.initial.package, faults_of(self.initial.package)[self.initial.fault]
        return first_files(package, fault, example_of(package, fault, int(self.np_random.integers(2**31))))

    def begin(self) -> None:
        super().begin()
        self._wanted, self._made, parts = (
            parse_tool_call(self.initial.wanted),
            JsonObject(),
            [self.last_output, "# So far"],
        )
        for call in self.initial.history:
            try:
                result = self.workspace.use(parse_tool_call(call))
            except ToolError as error:
                result = f"Invalid action: {error}"
            arguments = ", ".join(f"{key}={json.dumps(value)}" for key, value in call.items() if key != "name")
            parts.append(f"> {call['name']}({arguments})\n{result}")
        self.last_output = "\n\n".join([*parts, "# Your last note", self.initial.note])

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
            if not re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", self.last_output)
        ]
        try:
            if not isinstance(self._wanted, Run):
                self.workspace.use(self._wanted)
        except ToolError as error:
            faults.append(f"the wanted call would be refused: {error}")
        return faults

    def random_attempt(self, rng: np.random.Generator) -> Action:
        return Read(path=str(rng.choice(list(self.start_files))), first=int(rng.integers(1, 30)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield self._wanted

    def play_repeat(self, seat: str) -> Iterator[Action]:
        """Repeat the last call of the history."""
        yield parse_tool_call(self.initial.history[-1])

    def play_near_miss(self, seat: str) -> Iterator[Action]:
        """Call the right tool with its last argument slightly wrong."""
        name, value = self._wanted.model_dump(exclude_defaults=True).popitem()
        yield self._wanted.model_copy(update={name: value + (1 if isinstance(value, int) else " ")})
