"""Splits a true frame or clip into layers, from which faults are painted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from dualexam.core import Image, Reference, Thing, View
from dualexam.media.images import Pixels, decode, largest_channel, resize

Rng = np.random.Generator
_VISIBLE_DIFFERENCE = 45
"""A pixel has visibly changed if one of its channels has moved by more than this, out of 255."""
_SMALLEST_SHARE = 0.003
"""The share of the frame that must change visibly for a fault in the scenery."""


@dataclass(frozen=True)
class LayeredFrame:
    """One step's true frame, with its scenery and a mask of each thing."""

    view: View
    reference: Reference
    other: Callable[[], Image]
    """Returns a picture of a different scene."""

    @cached_property
    def pixels(self) -> Pixels:
        """The pixels of the true frame."""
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
        present = set(np.flatnonzero(np.bincount(labels.ravel())).tolist())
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
        """Return a picture of a different scene, at the size of this frame."""
        return resize(decode(self.other()), *self.pixels.shape[1::-1])

    def shows_a_change(self, spoilt: Pixels) -> bool:
        """Return whether a picture differs visibly from the fixed scenery, on at least 0.3% of the frame."""
        return bool((differing(spoilt, self.pixels) & self.is_fixed).mean() >= _SMALLEST_SHARE)


@dataclass(frozen=True)
class LayeredClip:
    """One step's true clip, with the layers of the frames before and after the step."""

    before: LayeredFrame
    after: LayeredFrame
    count: int
    """The number of its frames."""
    draw: Callable[[], Sequence[Pixels]]
    """Renders the frames. That is slow, and a fault may not need them or may not suit the step."""

    @cached_property
    def frames(self) -> list[Pixels]:
        """The clip's frames. They end with the true frame of `after`, and do not include that of `before`."""
        return list(self.draw())


PictureFault = Callable[[LayeredFrame, Rng], Pixels | None]
"""Returns the true frame with one fault painted in, or None if this scene cannot have the fault."""
ClipFault = Callable[[LayeredClip, Rng], list[Pixels] | None]
"""Returns the true clip with one fault in it and a right last frame, or None if it cannot have the fault."""


def differing(one: Pixels, other: Pixels) -> Pixels:
    """Return a boolean mask of the pixels that are visibly different."""
    return np.asarray(largest_channel(cv2.blur(cv2.absdiff(one, other), (3, 3))) > _VISIBLE_DIFFERENCE)
