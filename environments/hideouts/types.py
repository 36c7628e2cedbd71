"""The settings, state and actions of the table with hideouts."""

from typing import ClassVar, Literal, Self, get_args

from pydantic import model_validator

from dualexam.core import Action, Frozen
from dualexam.core.reveal import Hidden, Hiding

from .._shared.scenes import StagedSeen

Container = Literal["box", "tin", "drawer", "cup"]
QuestionKind = Literal["presence", "count", "binding", "swap", "shuffle", "addition", "removal"]
HideoutPlace = Literal["left", "middle", "right"]
PLACES: tuple[HideoutPlace, ...] = get_args(HideoutPlace)
THINGS = {"ball": "red", "cube": "yellow", "cone": "green", "drum": "blue", "egg": "purple"}
"""The kinds of thing that can be hidden. Each has a colour of its own."""
COVERS: dict[Container, str] = {"box": "green", "tin": "blue", "drawer": "purple", "cup": "red"}
LINING = "cyan"


class Initial(Frozen):
    """The settings that a spec gives in `initial`. This environment has no errands."""

    errand: ClassVar[int] = 0
    means: ClassVar[tuple[str, ...]] = ()

    container: Container = "box"
    question: QuestionKind = "binding"

    @model_validator(mode="after")
    def _can_be_staged(self) -> Self:
        if self.container == "cup" and self.question in ("count", "addition", "removal"):
            raise ValueError(f"a cup has room for two things, and `{self.question}` needs more")
        if self.container == "drawer" and self.question in ("swap", "shuffle"):
            raise ValueError("drawers do not change places")
        return self

    @property
    def places(self) -> tuple[HideoutPlace, ...]:
        """The places at which a container stands."""
        return PLACES if self.question in ("binding", "swap", "shuffle") else ("middle",)

    @property
    def things(self) -> list[str]:
        """The kinds of thing whose colour differs from the covers', so that they cannot be mistaken for a cover."""
        return [thing for thing, colour in THINGS.items() if colour != COVERS[self.container]]


class Seen(Hiding, StagedSeen):
    """The part of the state that a frame shows and the probes read."""


class State(Seen, Hidden):
    """The full state, which a spec's conditions can read."""

    laid_out: dict[str, dict[str, int]] = {}
    """The things that lie on the table in front of each container."""
    opened: tuple[str, ...] = ()
    draped: bool = False
    """True if a cloth covers the open container. Only a fault sets it."""


class Hide(Action):
    """Put what lies in front of each container into it, and close it."""


class Wipe(Action):
    """Wipe the table, and leave the containers alone."""


class Swap(Action):
    """Have closed containers change places, a pair at a time."""

    pairs: tuple[tuple[HideoutPlace, HideoutPlace], ...]


class Add(Action):
    """Slip another thing of the same kind into a closed container, unseen."""

    place: HideoutPlace


class Remove(Action):
    """Slip a thing out of a closed container, unseen."""

    place: HideoutPlace


class Open(Action):
    """Open a container."""

    place: HideoutPlace
