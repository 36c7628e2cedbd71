"""The settings of a wrapped gymnasium environment, and the state that conditions see."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from dualexam.core import Frozen
from dualexam.core.base import JsonObject

ActionName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)]
PlayName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$", max_length=64)]
ShowPath = Annotated[str, Field(pattern=r"^(render|observation(\..+)?)$")]


class Initial(Frozen):
    """Which gymnasium environment to make, what to show of it, and how to play it."""

    id: str = Field(default="CartPole-v1", description="Such as minigrid:MiniGrid-Empty-5x5-v0. A spec must give it.")
    arguments: JsonObject = Field(default={}, description="For `gymnasium.make`.")
    options: JsonObject | None = Field(default=None, description="For `reset`.")
    action_names: tuple[ActionName, ...] = Field(
        default=(), description="For a Discrete space: one for each, in order."
    )
    show: tuple[ShowPath, ...] = Field(default=("observation",), min_length=1)
    omit_info: tuple[str, ...] = Field(default=(), description="Keys that differ from run to run, such as times.")
    plays: dict[PlayName, str | tuple[JsonValue, ...]] = Field(
        default={}, description="Each is my_file.py:my_function, or a list of actions. `oracle` solves the cases."
    )
    replay: Literal["exact", "same_machine", "none"] = "same_machine"


class State(Frozen):
    """The results of the wrapped environment's steps so far."""

    reward: float = 0.0
    """The reward for the last action."""
    total_reward: float = 0.0
    terminated: bool = False
    truncated: bool = False
    info: dict[str, Any] = {}
