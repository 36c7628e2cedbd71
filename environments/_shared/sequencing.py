"""What the sequencing environments share: the answer, the order in which clips are shown, and the guesses to try."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from dualexam.core import Action, Clip, Environment, Finish, Frozen, Image, Observation, Text
from dualexam.core.actions import OR_AS_TEXT
from dualexam.core.observations import Part

from .scenes import renderer

FPS = 1.0
Letter = Annotated[
    str,
    Field(max_length=8, examples=["C"]),
    BeforeValidator(lambda name: name.upper().removeprefix("CLIP").strip() if isinstance(name, str) else name),
]


# The value of the agent's answer. A docstring here would become part of the tool's schema.
class Orders(Frozen):
    task_1: tuple[Letter, ...] = Field(max_length=20, description="Its clips' letters, from first to last.")
    task_2: tuple[Letter, ...] = Field(max_length=20)


class Answer(Finish):
    """Give each task's clips, in order."""

    answer: Annotated[Orders | None, OR_AS_TEXT] = None


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    tasks: dict[Literal["task_1", "task_2"], list[str]]
    position: dict[str, int]
    """The index of each clip within its task."""


class ShuffledClips(Environment):
    """The lettered clips of two tasks. The agent sorts them into the tasks, and puts each task's clips in order."""

    caches = True
    State = State
    finish = Answer
    orders: tuple[list[str], list[str]]
    """The letters of each task's clips, in their true order. `begin` sets them."""

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    @abstractmethod
    def stills(self) -> dict[str, Image]:
        """Return the pictures of each task's start and end, by their titles."""

    @abstractmethod
    def clip(self, letter: str) -> Clip:
        """Return the clip with this letter."""

    @property
    def letters(self) -> list[str]:
        """The letters of all clips, in the order in which they are shown."""
        return sorted(letter for order in self.orders for letter in order)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        parts: list[Part] = []
        for title, still in self.stills().items():
            parts += [Text(text=f"{title}:"), still]
        for letter in self.letters:
            parts += [Text(text=f"Clip {letter}:"), self.clip(letter)]
        return tuple(parts)

    def state(self) -> Frozen:
        position = {letter: index for order in self.orders for index, letter in enumerate(order)}
        return State(tasks={"task_1": self.orders[0], "task_2": self.orders[1]}, position=position)

    def split(self, letters: Sequence[str], first: int | None = None) -> Answer:
        """Return the answer that gives the `first` letters to task 1. By default, it gets as many as it truly has."""
        first = len(self.orders[0]) if first is None else first
        return Answer(answer=Orders(task_1=tuple(letters[:first]), task_2=tuple(letters[first:])))

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        shuffled = [str(each) for each in rng.permutation(self.letters)]
        return self.split(shuffled, int(rng.integers(1, len(shuffled))))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield self.split([*self.orders[0], *self.orders[1]])

    def play_by_letter(self, seat: str) -> Iterator[Action]:
        """Guess alphabetical order. Like the guess by size, it is even told the lengths of the tasks."""
        yield self.split(self.letters)

    def play_by_size(self, seat: str) -> Iterator[Action]:
        """Guess the order from the sizes of the clips' files."""
        yield self.split(sorted(self.letters, key=lambda letter: len(self.clip(letter).read())))

    def play_dump(self, seat: str) -> Iterator[Action]:
        """List every clip in both tasks."""
        yield Answer(answer=Orders(task_1=tuple(self.letters), task_2=tuple(self.letters)))
