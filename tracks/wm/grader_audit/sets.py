"""The sets of harmless changes and of faults that a grader is measured on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from dualexam.core import Clip, Image

from . import clip_faults, picture_faults, second_faults, third_faults
from .augmentation import Augmentation
from .scenes import ClipFault, PictureFault, Rng
from .second_augmentation import SecondAugmentation
from .third_augmentation import ThirdAugmentation

SetName = Literal["first", "second", "third"]


class Harmless(Protocol):
    """A change that leaves a frame or a clip right. As a string, it says what it does."""

    def frame(self, true: Image) -> Image: ...

    def clip(self, true: Sequence[Image], fps: float) -> Clip:
        """Return a clip of as many frames."""


@dataclass(frozen=True)
class TrialSet:
    harmless: Callable[[Rng, Sequence[tuple[float, float]]], Harmless]
    """Draws a change that keeps these points, given as shares of the frame, in view."""
    slips: Mapping[str, second_faults.ScriptFault] | None = None
    """Ways to follow a script wrongly. With None, those that every environment has, and its own."""
    pictures: Mapping[str, PictureFault] = field(default_factory=dict)
    clips: Mapping[str, ClipFault] = field(default_factory=dict)


SETS: dict[SetName, TrialSet] = {
    "first": TrialSet(Augmentation.drawn, None, picture_faults.FAULTS, clip_faults.FAULTS),
    "second": TrialSet(SecondAugmentation.drawn, second_faults.FAULTS),
    "third": TrialSet(ThirdAugmentation.drawn, {}, third_faults.PICTURE_FAULTS, third_faults.CLIP_FAULTS),
}
"""All but the first were written without sight of the grader."""
