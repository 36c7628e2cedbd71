"""The settings, state and actions of the table with hideouts."""

from typing import ClassVar, Literal, Self, get_args

from pydantic import model_validator

from dualexam.core import Action, Frozen
from dualexam.core.reveal import Hidden, Hiding

from .._shared.scenes import Situation

Container = Literal["box", "tin", "drawer", "cup"]
Question = Literal["presence", "count", "binding", "swap", "shuffle", "addition", "removal"]
Place = Literal["left", "middle", "right"]
PLACES: tuple[Place, ...] = get_args(Place)
THINGS = {"ball": "red", "cube": "yellow", "cone": "green", "drum": "blue", "egg": "purple"}
"""Each has a colour of its own."""
COVERS: dict[Container, str] = {"box": "green", "tin": "blue", "drawer": "purple", "cup": "red"}
LINING = "cyan"


class Initial(Frozen):
    errand: ClassVar[int] = 0
    means: ClassVar[tuple[str, ...]] = ()

    container: Container = "box"
    question: Question = "binding"

    @model_validator(mode="after")
    def _can_be_staged(self) -> Self:
        if self.container == "cup" and self.question in ("count", "addition", "removal"):
            raise ValueError(f"a cup has room for two things, and `{self.question}` needs more")
        if self.container == "drawer" and self.question in ("swap", "shuffle"):
            raise ValueError("drawers do not change places")
        return self

    @property
    def places(self) -> tuple[Place, ...]:
        return PLACES if self.question in ("binding", "swap", "shuffle") else ("middle",)

    @property
    def things(self) -> list[str]:
        """Those that cannot be taken for a cover."""
        return [thing for thing, colour in THINGS.items() if colour != COVERS[self.container]]


class Seen(Hiding, Situation):
    pass


class State(Seen, Hidden):
    laid_out: dict[str, dict[str, int]] = {}
    """What lies on the table in front of each hideout."""
    opened: tuple[str, ...] = ()
    draped: bool = False
    """A cloth lies over what is open, in a wrong frame."""


class Hide(Action):
    """Put what lies in front of each container into it, and close it."""


class Wipe(Action):
    """Wipe the table, and leave the containers alone."""


class Swap(Action):
    """Have closed containers change places, a pair at a time."""

    pairs: tuple[tuple[Place, Place], ...]


class Add(Action):
    """Slip another thing of the same kind into a closed container, unseen."""

    place: Place


class Remove(Action):
    """Slip a thing out of a closed container, unseen."""

    place: Place


class Open(Action):
    """Open a container."""

    place: Place
