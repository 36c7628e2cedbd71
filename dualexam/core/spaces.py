"""Gymnasium spaces for observations and typed actions, both keyed by seat."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import Space

from .actions import Action
from .parts import Clip, Image, Observation, Text


class ObservationSpace(Space[dict[str, Observation]]):
    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and all(
            isinstance(parts, tuple | list) and all(isinstance(part, Text | Image | Clip) for part in parts)
            for parts in x.values()
        )


class ActionSpace(Space[Mapping[str, Action]]):
    def __init__(self, draw: Callable[[np.random.Generator], Mapping[str, Action]]) -> None:
        super().__init__()
        self._draw = draw

    def sample(self, mask: Any | None = None, probability: Any | None = None) -> Mapping[str, Action]:
        return self._draw(self.np_random)

    def contains(self, x: Any) -> bool:
        return isinstance(x, Mapping) and all(isinstance(action, Action) for action in x.values())
