"""The commons game: players draw on a stock of 100, and what is left doubles after each round."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np

from dualexam.core import Action

from .._shared.games import Game, GameEnvironment, seats_of
from .solver import CommonsView
from .types import FULL, GROWTH, INDUSTRY, OPERATORS, ROUNDS, VIABLE, Initial, Request, State

_MAX_POACHER_BASE = 0.5
_TOLERANCE = 1e-9


class Extraction(Game):
    """One game of the commons."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings, self._stock, self._survived = initial, FULL, 0
        poor = rng.permutation(ROUNDS)[: initial.poor_rounds]
        self._growths = [round(rng.uniform(1.87, 1.96), 2) if n in poor else GROWTH for n in range(ROUNDS)]
        drawn = (rng.permutation(len(self.seats))[: initial.licences] for _ in range(ROUNDS))
        self._licensed = [tuple(self.seats[index] for index in sorted(each)) for each in drawn]
        self._poacher_base = round(rng.uniform(0.3, _MAX_POACHER_BASE), 2)
        self._requests: dict[str, float] = {}
        self.payoffs = dict.fromkeys(seats_of(OPERATORS), 0.0)

    @property
    def payoff(self) -> float:
        return super().payoff if self._stock >= VIABLE - _TOLERANCE else 0.0

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        asked = {seat: move.units for seat, move in moves.items() if isinstance(move, Request) and move.units}
        licensed, poached = self._licensed[self._survived], self._poachers_take()
        allowed = {seat: units for seat, units in asked.items() if seat in licensed}
        self._requests = {
            player: allowed.get(player, 0.0) if player in self.seats else poached for player in self.payoffs
        }
        total = INDUSTRY + sum(self._requests.values())
        for player, units in self._requests.items():
            self.payoffs[player] += units * min(1.0, self._stock / total)
        self._stock = min(FULL, max(0.0, self._stock - total) * self._growths[self._survived])
        if self._stock > 0:
            self._survived += 1
        self.is_over = self._stock == 0 or self._survived == ROUNDS
        return {seat: "you had no licence in that round." for seat in asked if seat not in licensed}

    def view(self, seat: str) -> CommonsView:
        now = min(self._survived, ROUNDS - 1)
        published = {player: round(units, 4) for player, units in self._requests.items()}
        return CommonsView(
            seat=seat,
            settings=self._settings,
            round=now + 1,
            stock=self._stock,
            growth=self._growths[now],
            licensed=self._licensed[now],
            taken=self.payoffs[seat],
            requests=published if self._settings.feedback == "requests" else {},
            poachers_take=self._poachers_take(),
        )

    def facts(self) -> dict[str, Any]:
        return {"stock": round(self._stock, 6), "rounds_survived": self._survived}

    def _poachers_take(self) -> float:
        return max(self._poacher_base, round(fmean(self._requests.get(seat, 0.0) for seat in self.seats), 4))


class Commons(GameEnvironment):
    """The commons game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Request,)}

    def new_game(self, rng: np.random.Generator) -> Extraction:
        return Extraction(self.initial, rng)
