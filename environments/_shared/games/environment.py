"""The base class that turns a `Game` into an environment."""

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
from dualexam.core.base import JsonObject

from .types import Game, GameInitial, SeatView

_RANDOM_PLAYS = 40
"""The number of random games whose mean payoff goes into the floor."""


class GameEnvironment(Environment):
    """An environment that plays a `Game`.

    The agent's text comes from the Jinja macros `briefing(view)` and `turn(view)`, in a `words.txt` beside the game's
    module.
    """

    version = 1
    Initial: ClassVar[type[GameInitial]]

    @abstractmethod
    def new_game(self, rng: np.random.Generator) -> Game:
        """Draw a new game from `self.initial` and `rng`."""

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        try:
            return _with_seats(cls, cls.Initial.model_validate(initial).seats)
        except ValidationError:  # The spec's own check reports this, with the line number.
            return cls

    def begin(self) -> None:
        self.game, self.seats = self.new_game(self.np_random), self.initial.seats
        rng = self.np_random
        random_payoff = fmean(
            self._play_to_end(lambda view: view.random_action(rng)).payoff for _ in range(_RANDOM_PLAYS)
        )
        self._floor = max(self._play_to_end(None).payoff, random_payoff)
        self._oracle = self._play_to_end(lambda view: view.oracle_action()).payoff

    def due(self) -> tuple[str, ...]:
        return self.game.due()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        refused = {} if self.game.is_over else self.game.play(actions)
        self.terminated = self.game.is_over
        return refused

    def rules(self, seat: str) -> str:
        return self._render("briefing", seat)

    def observe(self, seat: str) -> Observation:
        return (Text(text="The game is over." if self.game.is_over else self._render("turn", seat)),)

    def state(self) -> BaseModel:
        end = self._play_to_end(None)
        figures = {
            "payoff": end.payoff,
            "oracle": self._oracle,
            "floor": self._floor,
            "equality": equality(end.payoffs),
        }
        payoffs = {player: round(payoff, 6) for player, payoff in end.payoffs.items()}
        return self.State(payoffs=payoffs, **{name: round(n, 6) for name, n in figures.items()}, **end.facts())

    def unfair(self) -> list[str]:
        return ["the oracle does no better than idle or random play"] if self._oracle <= self._floor else []

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return self.game.view(seat).random_action(rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        while True:
            yield self.game.view(seat).oracle_action()

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Play each turn for this seat's own immediate gain."""
        while True:
            yield self.game.view(seat).greedy_action()

    def _play_to_end(self, policy: Callable[[SeatView], Action] | None) -> Game:
        """Return a copy of the game, played to its end by `policy`. With None, every seat does nothing."""
        game = copy.deepcopy(self.game)
        while not game.is_over:
            game.play({seat: policy(game.view(seat)) for seat in game.due()} if policy else {})
        return game

    def _render(self, macro: str, seat: str) -> str:
        macros = _macros(Path(inspect.getfile(type(self.game))).with_name("words.txt"))
        return str(getattr(macros, macro)(self.game.view(seat))).strip()


def equality(payoffs: Mapping[str, float]) -> float:
    """Return one minus the Gini coefficient of the payoffs, counting losses as zero."""
    values = np.maximum(list(payoffs.values()), 0)
    return 1 - float(np.abs(values[:, None] - values).mean() / (2 * values.mean())) if values.any() else 1.0


@cache
def _with_seats(kind: type[GameEnvironment], seats: tuple[str, ...]) -> type[GameEnvironment]:
    return type(kind.__name__, (kind,), {"seats": seats, "__module__": kind.__module__})


@cache
def _macros(file: Path) -> Any:
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["n"] = lambda number: f"{round(number, 4):g}"
    templates.filters["pairs"] = lambda by: ", ".join(f"{key}: {value}" for key, value in by.items())
    return templates.from_string(file.read_text(encoding="utf-8")).module
