"""Stands in for the environment of a spec that has none: it has a first frame, and no state."""

from collections.abc import Iterator, Mapping

import numpy as np

from .actions import Action
from .environment import Shadow
from .parts import Image, Observation
from .words import Frozen


class Say(Action):
    """Do one thing in the scene, said in a plain sentence."""

    text: str


class Photo(Shadow):
    version = 0
    State = Seen = Frozen
    action_sets = {"default": (Say,)}
    initial: Image

    def begin(self) -> None:
        pass

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.initial,)

    def state(self) -> Frozen:
        return Frozen()

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Say(text="Nothing happens.")

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(())

    def frame(self) -> Image:
        return self.initial

    def view(self) -> None:
        return None

    def words(self, action: Action) -> str:
        assert isinstance(action, Say)
        return action.text
