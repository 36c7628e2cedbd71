"""Stands in for the environment of a spec that has none: it has a first frame, and no state."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal

import numpy as np
from pydantic import create_model

from .actions import Action
from .environment import Shadow
from .parts import Image, Observation
from .probes import OBJECT_STATES, Objects, View
from .reference import Reference
from .words import Frozen


class Say(Action):
    """Do one thing in the scene, said in a plain sentence."""

    text: str


class Photo(Shadow):
    version = 0
    State = Seen = Frozen
    action_sets = {"default": (Say,)}
    initial: Image
    objects: Objects | None = None
    """Set before it starts, if probes read the frames."""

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

    def view(self) -> View | None:
        if self.objects is None:
            return None
        return View(scenery=self.initial, moving=tuple(self.objects.boxes.values()), probes=(), objects=self.objects)

    def reference(self) -> Reference:
        return Reference(frame=self.initial, is_gradual=True)

    def words(self, action: Action) -> str:
        assert isinstance(action, Say)
        return action.text


@cache
def photo_with(objects: tuple[str, ...], zones: tuple[str, ...]) -> type[Photo]:
    """Return a `Photo` whose `Seen` has these objects, so that conditions on them are checked when a spec loads."""
    literal: Any = Literal
    states: dict[str, Any] = dict.fromkeys(objects, (literal[(*zones, *OBJECT_STATES)], ...))
    seen = create_model("Seen", objects=(create_model("Objects", **states), ...), scene_intact=(bool, ...))
    return type("Photo", (Photo,), {"Seen": seen})
