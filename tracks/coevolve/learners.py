"""What an agent and a generator need in order to take part in co-evolution, and the episodes that they learn from."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import gymnasium

from dualexam.core import Agent, Cue, Generator
from dualexam.core.base import JsonObject
from dualexam.media.images import Pixels


class Trajectory(NamedTuple):
    """One episode in the real environment."""

    frames: Pixels
    """The true frame at the start and after each step, as uint8 in the shape (steps + 1, height, width, 3)."""
    actions: Sequence[JsonObject | None]
    """The action of each step, or None where the agent's reply held no valid one."""
    cues: Sequence[Cue]
    """Each step as a generator is told it. The action of a step that draws nothing, such as `finish`, is `none`."""
    rewards: Sequence[float]
    """The change in the score at each step, divided by 100."""
    terminated: bool
    """Whether the world or the agent ended it. It is False if a limit cut it short."""
    briefing: str = ""
    """The agent's system prompt."""


class Learner(Protocol):
    """A model that can update itself. Its weights must hold all that it carries from one call to the next."""

    def save(self) -> bytes:
        """Return the weights. The same weights must give the same bytes, since they are kept by their hash."""

    def load(self, weights: bytes) -> None:
        """Take on weights that `save` returned."""

    def learn_from(self, trajectories: Sequence[Trajectory], seed: int) -> None:
        """Update the weights from all the real episodes that the arm has played so far, oldest first."""


class LearningGenerator(Generator, Learner, Protocol):
    """A generator that can update itself.

    Unless the probes give the imagined rewards, each `Generation` has the step's `reward` in its `notes`. With
    `terminated` there, it also ends the imagined episode.
    """


class LearningAgent(Agent, Learner, Protocol):
    """An agent that can update itself, both from real episodes and inside a generator."""

    def learn_in(self, world: gymnasium.Env[Any, Any], steps: int, seed: int) -> None:
        """Update the weights by taking about this many steps in a world that a generator draws.

        The world has the observations and the actions of a `dualexam.SpecEnv`.
        """


METHODS = {"generator": ("save", "load", "learn_from"), "agent": ("save", "load", "learn_from", "learn_in")}
"""The methods that each role needs besides its usual ones."""
