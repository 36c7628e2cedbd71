"""What the adapters share: a benchmark of single questions, a game with named actions, and a table of scores."""

import importlib.metadata
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import ClassVar

import numpy as np
from pydantic import Field

from dualexam.core import PLAYER, Action, Case, Environment, Frozen, GradedRun, Image, Spec, UnsupportedError
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint, unknown
from dualexam.core.results import Table
from dualexam.media.images import Pixels, encode


class Adapter(Environment):
    """An environment that rests on one package, whose version is part of each case's hash."""

    package: ClassVar[str]
    extra: ClassVar[str] = "benchmarks"

    @classmethod
    def packages(cls, initial: JsonObject) -> Sequence[str]:
        return [cls.package] if _is_installed(cls.package) else []

    @classmethod
    def missing(cls) -> list[str]:
        return [] if _is_installed(cls.package) else [f"{cls.package} is not installed. {install_hint(cls.extra)}"]


class Answer(Action):
    """Give your whole reply, in the form that was asked for."""

    text: str


class Scored(Frozen):
    """The state of a question."""

    score: float = 0.0
    """What the makers' scorer gave the reply, from 0 to 1."""


class Questions(Adapter):
    """A fixed list of questions, each of which is answered by one reply in plain text."""

    State = Scored
    action_sets = {"default": (Answer,)}
    plain_reply, has_seeds = Answer, False
    replay = "same_machine"

    @property
    def number(self) -> int:
        """The index of this case's question, from 0. Raises `UnsupportedError` if its spec does not give it one."""
        if self.sharing is None:
            raise UnsupportedError("its spec needs `per_cluster: 1`, which gives each case its own question")
        return self.sharing.number * self.sharing.size + self.sharing.place

    @abstractmethod
    def score(self, reply: str) -> float:
        """Return a reply's score, from 0 to 1."""

    def begin(self) -> None:
        self._state = Scored()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        if isinstance(action := actions.get(PLAYER), Answer):
            self._state, self.terminated = Scored(score=self.score(action.text)), True
        return {}

    def state(self) -> Scored:
        return self._state

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Answer(text=f"<answer>{rng.integers(2**32):x}</answer>")


def questions_spec(name: str, category: str, environment: str, cases: int, initial: JsonObject) -> JsonObject:
    """Return the spec of a list of questions."""
    return {
        "id": name,
        "track": "agent",
        "category": category,
        "environment": environment,
        "cases": cases,
        "per_cluster": 1,
        "initial": initial,
        "budget": {"steps": 1},
        "goals": [{"id": "right", "at_end": "state.score >= 1.0", "progress": "state.score"}],
    }


class Act(Action):
    """Take one of the game's actions."""

    action: str = Field(description="Its name, from the list that you were given.")


class Game(Adapter):
    """A game that is seen in pictures, and played by choosing one of a few named actions in each step."""

    action_sets = {"default": (Act,)}
    has_oracle = False
    replay = "same_machine"
    names: Sequence[str]
    """The names of its actions, in the game's own order. `begin` sets them."""

    @abstractmethod
    def advance(self, index: int) -> None:
        """Take the action that has this index, and set `terminated` if the game is over."""

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        if isinstance(act := actions.get(PLAYER), Act):
            if (name := act.action.strip().lower()) not in self.names:
                return {PLAYER: unknown("action", act.action, self.names)}
            self.advance(self.names.index(name))
        return {}

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Act(action=self.names[int(rng.integers(len(self.names)))])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        raise UnsupportedError("this game has no oracle")


def enlarged(pixels: Pixels, times: int) -> Image:
    """Return a picture with each pixel as a square, so that a vision model sees all that the game shows."""
    return encode(np.ascontiguousarray(pixels.repeat(times, 0).repeat(times, 1)))


def score_table(run: GradedRun, title: str, heading: str, name_of: Callable[[Spec], str]) -> Table:
    """Return the mean score of each group of cases, if there are several, and then that of all cases."""
    groups: dict[str, list[Case]] = {}
    for case in run.cases:
        groups.setdefault(name_of(case.spec), []).append(case)
    rows = [(name, run.figure(run.scores, cases)) for name, cases in sorted(groups.items()) if len(groups) > 1]
    overall = run.weighted_indices(["case_weighted"])["case_weighted"]
    total = run.figure(run.scores).model_copy(update=overall.model_dump(include={"value", "low", "high"}))
    return Table(title=title, columns=(heading, "score"), rows=(*rows, ("all", total)))


@cache
def _is_installed(package: str) -> bool:
    return next(iter(importlib.metadata.distributions(name=package)), None) is not None
