"""The base of environments that are one screen, operated with a pointer and a keyboard."""

import string
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field, PositiveInt

from .actions import Action
from .base import Frozen, JsonObject
from .environment import Environment
from .gestures import COMPUTER, KEYS, Click, Drag, GoTo, Pointing, Press, Scroll, Type
from .observations import Image, Observation, Text
from .probes import Box


class Viewing(Frozen):
    """How an agent is shown screens, and how it points at them."""

    observation: Literal["screenshot", "tree", "both"] = Field(
        default="screenshot", description="What the agent sees. `tree` is the accessibility tree, as text."
    )
    """Runs with different values are ranked apart."""
    coordinates: Literal["pixels", "thousandths"] = Field(
        default="pixels", description="Points are in pixels of the image that is sent, or from 0 to 1000 each way."
    )
    side: PositiveInt | None = Field(default=None, description="The longest side of a screenshot, in pixels.")
    """Larger screenshots are shrunk. The agent's `context.image_side` applies if it is smaller."""


class Element(Frozen):
    """One node of an accessibility tree. Only nodes that are on the screen are listed."""

    role: str
    name: str = ""
    value: str = ""
    states: tuple[str, ...] = ()
    """Its states, such as `checked`, `focused` or `disabled`."""
    box: Box | None = None
    """The part of it that is visible."""
    depth: int = 0


class Screen(Environment):
    """An environment with one seat that operates a screen. Time stands still between actions."""

    size: ClassVar[tuple[int, int]] = (1280, 720)
    """The width and height in pixels."""
    has_tree: ClassVar[bool] = False
    action_sets = {"default": COMPUTER}

    @abstractmethod
    def perform(self, action: Action) -> str | None:
        """Perform an action, and wait until the screen has settled. Return a message if the action was refused.

        Every point of the action is known to be on the screen.
        """

    @abstractmethod
    def screenshot(self) -> Image:
        """Return an image of the screen."""

    def tree(self) -> Sequence[Element]:
        """Return the accessibility tree in reading order. Implement it if `has_tree` is set."""
        return ()

    def caption(self) -> str:
        """Return text that accompanies every observation, such as a browser's address."""
        return ""

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        refusals = {seat: self._off_screen(action) or self.perform(action) for seat, action in actions.items()}
        return {seat: message for seat, message in refusals.items() if message}

    def observe(self, seat: str) -> Observation:
        return (*([Text(text=caption)] if (caption := self.caption()) else []), self.screenshot())

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Return a random action. Clicks are the most likely, as they are among people's actions."""
        offered = self.action_sets[self.action_set]
        kinds: list[type[Action]] = [*offered, *[kind for kind in offered if kind is Click] * len(offered)]
        kind: type[Action] = kinds[int(rng.integers(len(kinds)))]
        x, y, to_x, to_y = map(int, rng.integers(self.size * 2))
        word = "".join(rng.choice(list(string.ascii_lowercase + string.digits), 4))
        own: dict[type[Action], JsonObject] = {
            Drag: {"to_x": to_x, "to_y": to_y},
            Scroll: {"direction": str(rng.choice(["up", "down"]))},
            Type: {"text": word},
            Press: {"keys": str(rng.choice([*KEYS[:6], *KEYS[11:15]]))},
            GoTo: {"url": word},
        }
        return kind.model_validate(({"x": x, "y": y} if issubclass(kind, Pointing) else {}) | own.get(kind, {}))

    def _off_screen(self, action: Action) -> str | None:
        points = action.points.values() if isinstance(action, Pointing) else ()
        is_off = any(x >= self.size[0] or y >= self.size[1] for x, y in points)
        return "that point is not on the screen." if is_off else None
