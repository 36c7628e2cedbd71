"""A point in time during an action."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dualexam.core import Action
from dualexam.core.words import seed_from

S = TypeVar("S")
SETTLED = 0.88
"""From this share of an action on, the frame must show the facts after it. What is left is a hand drawing back."""


@dataclass(frozen=True)
class Moment(Generic[S]):
    before: S
    action: Action | None
    after: S
    time: float
    """From 0 to 1."""
    looks: int
    """The seed of all that no fact fixes."""

    def leeway(self, *about: object) -> float:
        """From -1 to 1, and the same throughout an episode: for a place within a zone, or a pose at rest."""
        return seed_from(self.looks, *about) / 2**30 - 1

    def phase(self, start: float, end: float) -> float:
        """From 0 to 1, eased, as time goes from `start` to `end`."""
        share = min(max((self.time - start) / (end - start), 0.0), 1.0)
        return share * share * (3 - 2 * share)

    def along(self, *keys: tuple[float, ArrayLike]) -> NDArray[Any]:
        """Between values that are each given with their time, in order."""
        value = np.asarray(keys[0][1], float)
        for (start, _), (end, target) in pairwise(keys):
            value = mix(value, target, self.phase(start, end))
        return value


def mix(start: ArrayLike, end: ArrayLike, share: float) -> NDArray[Any]:
    return np.asarray(np.asarray(start, float) * (1 - share) + np.asarray(end, float) * share)
