"""The settings, answer and state of a reel."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, model_validator

from dualexam.core import Finish, Frozen
from dualexam.core.actions import OR_AS_TEXT
from dualexam.core.errors import unknown

from .._shared.scenes import LookAway, LookBack, Staged, Wait
from ..house import House
from ..lab import Lab
from ..studio import Studio
from ..tabletop import Tabletop

WORLDS: dict[str, type[Staged[Any]]] = {"house": House, "lab": Lab, "studio": Studio, "tabletop": Tabletop}
Letter = Annotated[
    str,
    Field(max_length=8, examples=["C"]),
    BeforeValidator(lambda name: name.upper().removeprefix("CLIP").strip() if isinstance(name, str) else name),
]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    world: Literal["house", "lab", "studio", "tabletop"] = "tabletop"
    moves: dict[str, PositiveFloat] = Field(
        default={"move": 1}, min_length=1, description="The world's actions, and how often each is chosen."
    )
    kinship: Literal["apart", "same-start", "twins"] = Field(
        default="apart", description="Twins start one action apart, and then take the same actions where they can."
    )

    @model_validator(mode="after")
    def _known_moves(self) -> Self:
        offered = [
            each.name for each in WORLDS[self.world].action_sets["default"] if each not in (LookAway, LookBack, Wait)
        ]
        if unknown_moves := [name for name in self.moves if name not in offered]:
            raise ValueError(unknown("action", unknown_moves[0], offered))
        return self


# The value of the agent's answer. A docstring here would become part of the tool's schema.
class Orders(Frozen):
    task_1: tuple[Letter, ...] = Field(max_length=20, description="Its clips' letters, from first to last.")
    task_2: tuple[Letter, ...] = Field(max_length=20)


class Answer(Finish):
    """Give each task's clips, in order."""

    answer: Annotated[Orders | None, OR_AS_TEXT] = None


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    tasks: dict[Literal["task_1", "task_2"], list[str]]
    position: dict[str, int]
    """The index of each clip within its task."""
