"""A step from one state to the next, seen at one point in time, with helpers for animating it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dualexam.core import Action
from dualexam.core.base import seed_from

S = TypeVar("S")
SETTLED = 0.88
"""The fraction of an action from which a frame must show the new facts. After it, only a hand may draw back."""


@dataclass(frozen=True)
class Transition(Generic[S]):
    """An action with the states before and after it, and the time within it at which a frame is drawn."""

    before: S
    action: Action | None
    after: S
    time: float
    """The fraction of the action that has passed, from 0 to 1."""
    appearance_seed: int
    """The seed for every detail of appearance that no fact determines."""

    def jitter(self, *keys: object) -> float:
        """Return a pseudo-random number from -1 to 1, which is the same for the same `keys` throughout an episode.

        It varies details such as the exact place within a zone, or a resting pose.
        """
        return seed_from(self.appearance_seed, *keys) / 2**30 - 1

    def ease(self, start: float, end: float) -> float:
        """Return a value that rises smoothly from 0 to 1 as the time goes from `start` to `end`."""
        share = min(max((self.time - start) / (end - start), 0.0), 1.0)
        return share * share * (3 - 2 * share)

    def interpolate(self, *keyframes: tuple[float, ArrayLike]) -> NDArray[Any]:
        """Return the value at the current time, eased between keyframes.

        Each is a (time, value) pair, in order of time.
        """
        value = np.asarray(keyframes[0][1], float)
        for (start, _), (end, target) in pairwise(keyframes):
            value = lerp(value, target, self.ease(start, end))
        return value


def lerp(start: ArrayLike, end: ArrayLike, share: float) -> NDArray[Any]:
    """Interpolate linearly: return `start` if `share` is 0, and `end` if it is 1."""
    return np.asarray(np.asarray(start, float) * (1 - share) + np.asarray(end, float) * share)
