"""A game as an environment."""

import copy
import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, ClassVar

import jinja2
import numpy as np
from pydantic import BaseModel, ValidationError

from dualexam.core import Action, Environment, Observation, Text
from dualexam.core.words import JsonObject

from .game import Game, Table, View

_RANDOM_PLAYS = 40


class Society(Environment):
    """Its words are the macros `briefing(view)` and `turn(view)`, in a `words.txt` beside its game."""

    version = 1
    Initial: ClassVar[type[Table]]

    @abstractmethod
    def deal(self, rng: np.random.Generator) -> Game: ...

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        try:
            return _seated(cls, cls.Initial.model_validate(initial).seats)
        except ValidationError:  # It is reported, with its line, when the spec is checked.
            return cls

    def begin(self) -> None:
        self.game, self.seats = self.deal(self.np_random), self.initial.seats
        rng = self.np_random
        chance = fmean(self._played_out(lambda view: view.random(rng)).payoff for _ in range(_RANDOM_PLAYS))
        self._floor = max(self._played_out(None).payoff, chance)
        self._oracle = self._played_out(lambda view: view.best()).payoff

    def due(self) -> tuple[str, ...]:
        return self.game.due()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        refused = {} if self.game.is_over else self.game.play(actions)
        self.terminated = self.game.is_over
        return refused

    def rules(self, seat: str) -> str:
        return self._say("briefing", seat)

    def observe(self, seat: str) -> Observation:
        return (Text(text="The game is over." if self.game.is_over else self._say("turn", seat)),)

    def state(self) -> BaseModel:
        end = self._played_out(None)
        figures = {
            "payoff": end.payoff,
            "oracle": self._oracle,
            "floor": self._floor,
            "equality": equality(end.payoffs),
        }
        payoffs = {player: round(payoff, 6) for player, payoff in end.payoffs.items()}
        return self.State(payoffs=payoffs, **{name: round(n, 6) for name, n in figures.items()}, **end.facts())

    def unfair(self) -> list[str]:
        return ["the oracle does no better than idle or random play"] * (self._oracle <= self._floor)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return self.game.view(seat).random(rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        while True:
            yield self.game.view(seat).best()

    def play_greedy(self, seat: str) -> Iterator[Action]:
        while True:
            yield self.game.view(seat).greedy()

    def _played_out(self, policy: Callable[[View], Action] | None) -> Game:
        game = copy.deepcopy(self.game)
        while not game.is_over:
            game.play({seat: policy(game.view(seat)) for seat in game.due()} if policy else {})
        return game

    def _say(self, macro: str, seat: str) -> str:
        words = _words(Path(inspect.getfile(type(self.game))).with_name("words.txt"))
        return str(getattr(words, macro)(self.game.view(seat))).strip()


def equality(payoffs: Mapping[str, float]) -> float:
    values = np.maximum(list(payoffs.values()), 0)
    return 1 - float(np.abs(values[:, None] - values).mean() / (2 * values.mean())) if values.any() else 1.0


@cache
def _seated(kind: type[Society], seats: tuple[str, ...]) -> type[Society]:
    return type(kind.__name__, (kind,), {"seats": seats, "__module__": kind.__module__})


@cache
def _words(file: Path) -> Any:
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["n"] = lambda number: f"{round(number, 4):g}"
    templates.filters["pairs"] = lambda by: ", ".join(f"{key}: {value}" for key, value in by.items())
    return templates.from_string(file.read_text(encoding="utf-8")).module
