"""The sets of augmentations and faults that a grader is measured on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from dualexam.core import Clip, Image

from . import clip_faults, picture_faults, second_faults, third_clip_faults, third_picture_faults
from .augmentation import Augmentation
from .scenes import ClipFault, PictureFault, Rng
from .second_augmentation import SecondAugmentation
from .third_augmentation import ThirdAugmentation

SetName = Literal["first", "second", "third"]


class Harmless(Protocol):
    """An augmentation, which leaves a frame or a clip right. As a string, it says what it does."""

    def frame(self, true: Image) -> Image:
        """Return an augmented copy of a true frame."""

    def clip(self, true: Sequence[Image], fps: float) -> Clip:
        """Return the true frames as an augmented clip of as many frames."""


@dataclass(frozen=True)
class TrialSet:
    """One kind of augmentation, and the faults of scripts, stills and clips that go with it."""

    draw_augmentation: Callable[[Rng, Sequence[tuple[float, float]]], Harmless]
    """Draws an augmentation that keeps these points, given as shares of the frame, in view."""
    script_faults: Mapping[str, second_faults.ScriptFault] | None = None
    """The ways to follow a script wrongly. None stands for those that every environment has, and its own."""
    pictures: Mapping[str, PictureFault] = field(default_factory=dict)
    clips: Mapping[str, ClipFault] = field(default_factory=dict)


SETS: dict[SetName, TrialSet] = {
    "first": TrialSet(Augmentation.drawn, None, picture_faults.FAULTS, clip_faults.FAULTS),
    "second": TrialSet(SecondAugmentation.drawn, second_faults.FAULTS),
    "third": TrialSet(ThirdAugmentation.drawn, {}, third_picture_faults.FAULTS, third_clip_faults.FAULTS),
}
"""The sets by name. All but the first were written without sight of the grader."""
