"""The settings and the state of a checkpoint."""

from typing import Self

from pydantic import Field, model_validator

from dualexam.core import Action, Frozen
from dualexam.core.actions import parse_action
from dualexam.core.base import JsonObject

from .._shared.workbench import TOOLS, Run
from ..repair.types import PackageChoice


def parse_tool_call(call: JsonObject) -> Action:
    """Return the action for a tool call that is given as JSON."""
    return parse_action(call, {tool.name: tool for tool in TOOLS})


class Initial(PackageChoice):
    """The repair, the calls made so far, and the call that should come next."""

    fault: str
    history: tuple[JsonObject, ...] = Field(min_length=1, description="Calls of the file tools, shown with results.")
    note: str = Field(description="What is to be done next.")
    wanted: JsonObject

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        self.require(self.fault)
        *earlier, _ = map(parse_tool_call, (*self.history, self.wanted))
        if any(isinstance(call, Run) for call in earlier):
            raise ValueError("a checkpoint runs nothing, so its history cannot have `run`")
        return self


class State(Frozen):
    """The call that the agent made and the one that was wanted, each with its defaults filled in."""

    made: JsonObject
    wanted: JsonObject
