"""The settings of a reel."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from dualexam.core import Frozen
from dualexam.core.errors import unknown

from .._shared.scenes import LookAway, LookBack, Staged, Wait
from ..house import House
from ..lab import Lab
from ..studio import Studio
from ..tabletop import Tabletop

WORLDS: dict[str, type[Staged[Any]]] = {"house": House, "lab": Lab, "studio": Studio, "tabletop": Tabletop}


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
