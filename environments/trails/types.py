"""The settings of a board with two trails."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Frozen

from .._shared.tangles import Size

STEPS_PER_CLIP = 5
"""The fewest steps of a trail from the start of one clip to the start of the next."""


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    board: Literal["maze", "tangle"] = "maze"
    size: Size = Field(default=(15, 9), description="The board's width and height, in cells or squares.")
    length: int = Field(default=28, ge=20, le=400, description="The steps of each trail, if the board has room.")
    clips: int = Field(default=6, ge=6, le=14, description="The number of clips of both tasks together.")

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.length < STEPS_PER_CLIP * (self.most_clips + 1):
            raise ValueError(f"so many `clips` need a `length` of at least {STEPS_PER_CLIP * (self.most_clips + 1)}")
        if 3 * self.length > self.size[0] * self.size[1]:
            raise ValueError("`size` must have at least three cells for each step of `length`")
        return self

    @property
    def most_clips(self) -> int:
        """The most clips that one task has."""
        return (self.clips + 1) // 2 + (self.clips > 8)
