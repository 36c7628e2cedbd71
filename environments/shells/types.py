"""The settings of a shell game, and the steps that are filmed in it."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Frozen

Things = Literal["balls", "shapes", "tiles", "beads", "pointers"]
MoveKind = Literal["swap", "two-swaps", "circle-of-three", "circle-of-four", "give", "turn"]
Contents = tuple[int, ...]
"""What lies under the cover at each place: a colour, a shape, a number of beads or a direction, as a number from 0."""

MOST_KINDS: dict[Things, int] = {"balls": 6, "shapes": 6, "tiles": 6, "beads": 5, "pointers": 16}


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    things: Things = "balls"
    layout: Literal["ring", "grid"] = "ring"
    moves: tuple[MoveKind, ...] = Field(default=("swap",), min_length=1)
    places: int = Field(default=4, ge=4, le=9, description="The number of covers. A grid has 4, 6 or 9.")
    kinds: int = Field(default=4, ge=2, le=16, description="How many different things a cover can hide.")
    cells: int = Field(default=5, ge=4, le=7, description="The number of squares in a tile.")
    fewest: int = Field(default=0, ge=0, le=10, description="The fewest beads under a cover.")
    clips: int = Field(default=6, ge=4, le=18, description="The number of clips of both tasks together.")
    glimpses: Literal[1, 2] = Field(default=2, description="A cover is lifted before each move, or after it too.")
    same_start: bool = False
    orbit: int = Field(default=0, ge=0, le=180, description="The most degrees by which a camera stands to one side.")
    handheld: bool = Field(default=False, description="Whether the camera also moves from each frame to the next.")
    landmarks: int = Field(default=4, ge=1, le=4, description="How many corners of the table have an ornament.")
    search: tuple[int, int] = Field(
        default=(0, 2_000_000), description="The fewest and the most partial orders that fit the glimpses."
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.layout == "grid" and self.places not in (4, 6, 9):
            raise ValueError("a grid has 4, 6 or 9 `places`")
        if self.layout == "ring" and self.places > 8:
            raise ValueError("a ring has at most 8 `places`")
        if self.kinds > MOST_KINDS[self.things] or (self.things == "pointers" and self.kinds % 4):
            raise ValueError(f"{self.things} do not come in {self.kinds} `kinds`")
        for move, things in (("give", "beads"), ("turn", "pointers")):
            if move in self.moves and self.things != things:
                raise ValueError(f"the move `{move}` needs `things: {things}`")
        return self


@dataclass(frozen=True)
class Move:
    """What happens to the covers in the middle of a clip."""

    slides: tuple[tuple[int, int], ...] = ()
    """The covers that slide, each as the place that it leaves and the place that it reaches."""
    bead: tuple[int, int] | None = None
    """The places from which and to which one bead rolls."""
    turns: tuple[tuple[int, int], ...] = ()
    """The places whose pointers turn, each with 1 for one notch anticlockwise, or -1 for one clockwise."""


@dataclass(frozen=True)
class Glimpse:
    """What a lifted cover shows."""

    place: int
    content: int


@dataclass(frozen=True)
class FilmedMove:
    """All that one clip shows."""

    before: Glimpse
    move: Move
    after: Glimpse | None


@dataclass(frozen=True)
class Task:
    """The contents at a task's start and end, and its clips in order."""

    start: Contents
    end: Contents
    steps: tuple[FilmedMove, ...]
