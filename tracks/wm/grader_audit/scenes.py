"""A true frame or clip in layers, from which faults are painted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from dualexam.core import Image, Reference, Thing, View
from dualexam.media.images import Pixels, decode, resize

Rng = np.random.Generator
_VISIBLE = 45
"""Of 255. A pixel has visibly changed if one of its channels has moved by more than this."""
_SMALLEST = 0.003
"""The share of the frame that must change visibly for a fault in the scenery."""


@dataclass(frozen=True)
class LayeredFrame:
    """One step's true frame."""

    view: View
    reference: Reference
    other: Callable[[], Image]
    """Gives a picture of another scene altogether."""

    @cached_property
    def pixels(self) -> Pixels:
        return decode(self.reference.frame)

    @cached_property
    def empty(self) -> Pixels:
        """The scenery without its things. On a screen, which has none, it is the first frame."""
        return decode(self.view.scenery)

    @cached_property
    def things(self) -> list[tuple[Thing, Pixels]]:
        """Each thing that can be seen, with a boolean mask of it."""
        if self.reference.segments is None:
            return []
        labels = decode(self.reference.segments)[..., 0]
        present = set(np.unique(labels).tolist())
        return [(thing, labels == label) for label, thing in enumerate(self.reference.things, 1) if label in present]

    @cached_property
    def is_fixed(self) -> Pixels:
        """A boolean mask of the scenery that the prompts fix: no thing, nothing that changes, and nothing free."""
        mask = np.ones(self.pixels.shape[:2], bool)
        for left, top, width, height in (*self.view.free, *(() if self.view.is_bare else self.view.moving)):
            mask[max(top, 0) : top + height, max(left, 0) : left + width] = False
        for _, own in self.things:
            mask &= ~own
        return mask

    def other_pixels(self) -> Pixels:
        return resize(decode(self.other()), *self.pixels.shape[1::-1])

    def shows_a_change(self, spoilt: Pixels) -> bool:
        """Whether a picture differs visibly from the true frame on at least 0.3% of it, in the fixed scenery."""
        return bool((differing(spoilt, self.pixels) & self.is_fixed).mean() >= _SMALLEST)


@dataclass(frozen=True)
class LayeredClip:
    """One step's true clip."""

    before: LayeredFrame
    after: LayeredFrame
    frames: list[Pixels]
    """They end with the true frame of `after`, and do not include that of `before`."""


PictureFault = Callable[[LayeredFrame, Rng], Pixels | None]
"""Gives the true frame with one fault painted in, or None if this scene cannot have it."""
ClipFault = Callable[[LayeredClip, Rng], list[Pixels] | None]
"""Gives the true clip with one fault in its course and a right last frame, or None if it cannot have it."""


def differing(one: Pixels, other: Pixels) -> Pixels:
    """Return a boolean mask of the pixels that are visibly different."""
    return np.asarray(cv2.blur(cv2.absdiff(one, other), (3, 3)).max(2) > _VISIBLE)
