"""The environment that runs any one of the parlour's games."""

import copy
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from dualexam.core import Action, Environment, Observation, Text
from dualexam.core.base import JsonObject

from .._shared.briefing import rules_beside
from . import types
from .game import Game, IllegalMoveError
from .games import GAMES
from .rendering import THEMES, Table


class Parlour(Environment):
    """A board game or puzzle that is seen from above, and played by naming moves."""

    version = 1
    Initial, State = types.CratesInitial, types.State
    action_sets = {"default": (types.Play,)}
    initial: types.Initial

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        name = str(initial.get("game"))
        return _with_settings_of(name) if name in GAMES else cls

    def begin(self) -> None:
        self.game = copy.copy(_generate(self.initial, int(self.np_random.integers(2**31))))
        self._theme = THEMES[int(self.np_random.integers(len(THEMES)))]
        self._moves: list[str] = []

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, action in actions.items():
            assert isinstance(action, types.Play)
            for number, written in enumerate(action.moves, 1):
                if self.terminated:
                    break
                move = " ".join(re.findall(r"[^\s,-]+", written.upper()))
                try:
                    self.game.play(move)
                except IllegalMoveError as error:
                    return {seat: f"move {number}, {written!r}, and any after it were not made: {error}."}
                self._moves.append(move)
                self.terminated = self.game.outcome != "playing"
        return {}

    def observe(self, seat: str) -> Observation:
        game, table = self.game, Table(self._theme)
        table.panel(game.title, game.counters(), game.outcome)
        game.draw(table)
        figures = [f"{label.capitalize()}: {value}." for label, value in game.counters().items()]
        return Text(text=" ".join([game.report, *figures]).strip()), table.canvas.image()

    def state(self) -> types.State:
        return types.State(outcome=self.game.outcome, moves=list(self._moves))

    def rules(self, seat: str) -> str:
        folder = Path(__file__).with_name("rules")
        pages = [(folder / f"{page}.txt").read_text(encoding="utf-8").strip() for page in self.game.pages]
        return rules_beside(__file__, game="\n\n".join(pages))

    def unfair(self) -> list[str]:
        return self.game.unfair()

    def difficulty(self) -> float:
        return self.game.difficulty

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return types.Play(moves=[self.game.random_move(rng) if self.game.outcome == "playing" else "A1"])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Make the solver's moves."""
        return self._follow(type(self.game).best_move)

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Always make the move that looks best without any planning."""
        return self._follow(type(self.game).tempting_move)

    def _follow(self, policy: Callable[[Game], str]) -> Iterator[Action]:
        while not self.terminated:
            fork, moves = copy.copy(self.game), list[str]()
            while fork.outcome == "playing" and len(moves) < fork.moves_per_step:
                moves.append(policy(fork))
                fork.play(moves[-1])
            yield types.Play(moves=moves)


@cache
def _with_settings_of(game: str) -> type[Environment]:
    """Return a subclass whose `initial` has the settings of one game."""
    return type(Parlour.__name__, (Parlour,), {"Initial": GAMES[game].Settings, "__doc__": Parlour.__doc__})


@lru_cache(maxsize=16)
def _generate(settings: types.Initial, seed: int) -> Game:
    """Return a game at its start. Greedy play does not win it."""
    kind = GAMES[settings.game]
    candidates = kind.candidates(np.random.default_rng(seed), settings)
    return next(game for game in candidates if not game.is_won_by(kind.tempting_move))
