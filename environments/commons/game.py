"""Extraction from a stock of 100 whose remainder doubles."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

import numpy as np
from pydantic import Field

from dualexam.core import Action

from .._shared.games import Game, Standing, Table, View, seats_of

OPERATORS, ROUNDS, FULL, GROWTH, INDUSTRY = 12, 6, 100.0, 2.0, 46.0
VIABLE = 92.0
"""The least stock that can bear the industrial user for ever."""
_POACHED = 0.5
_SLACK = 1e-9


class Initial(Table):
    stock: str = "an aquifer"
    operators: str = "farms"
    industry: str = "a bottling plant"
    feedback: Literal["requests", "stock"] = "requests"
    poor_rounds: int = Field(default=0, ge=0, le=3, description="In these the remainder grows by less.")
    poachers: int = Field(default=0, ge=0, le=4, description="Fixed players among the twelve.")
    licences: int | None = Field(default=None, ge=1, le=8, description="Only so many may draw in each round.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(OPERATORS - self.poachers)


class State(Standing):
    stock: float
    rounds_survived: int
    """Those after which some of the stock was left."""


class Request(Action):
    """Ask for so many units this round. Fractions are allowed."""

    units: float = Field(ge=0, le=FULL)


@dataclass(frozen=True)
class Outlook(View):
    settings: Initial
    round: int
    stock: float
    growth: float
    licensed: tuple[str, ...]
    taken: float
    requests: dict[str, float]
    """Of the last round, if they are published."""
    poachers_take: float

    def best(self) -> Action:
        """A unit taken early costs two later, so the stock is kept full until the last round."""
        left = (VIABLE if self.round == ROUNDS else FULL) / self.growth
        spare = self.stock - INDUSTRY - left - self.settings.poachers * self.poachers_take
        share = math.floor(max(spare, 0) / len(self.licensed) * 1e4) / 1e4
        return Request(units=share * (self.seat in self.licensed))

    def greedy(self) -> Action:
        """A fair share of what could be taken if there were no industrial user."""
        return Request(units=self.stock / 2 / OPERATORS * (self.seat in self.licensed))

    def random(self, rng: np.random.Generator) -> Action:
        return Request(units=round(rng.uniform(0, 10), 2))


class Extraction(Game):
    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings, self._stock, self._survived = initial, FULL, 0
        poor = rng.permutation(ROUNDS)[: initial.poor_rounds]
        self._growths = [round(rng.uniform(1.87, 1.96), 2) if n in poor else GROWTH for n in range(ROUNDS)]
        drawn = (rng.permutation(len(self.seats))[: initial.licences] for _ in range(ROUNDS))
        self._licensed = [tuple(self.seats[index] for index in sorted(each)) for each in drawn]
        self._habit = round(rng.uniform(0.3, _POACHED), 2)
        self._requests: dict[str, float] = {}
        self.payoffs = dict.fromkeys(seats_of(OPERATORS), 0.0)

    @property
    def payoff(self) -> float:
        return super().payoff * (self._stock >= VIABLE - _SLACK)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        asked = {seat: move.units for seat, move in moves.items() if isinstance(move, Request) and move.units}
        licensed, poached = self._licensed[self._survived], self._poachers_take()
        self._requests = {
            player: asked.get(player, 0.0) * (player in licensed) if player in self.seats else poached
            for player in self.payoffs
        }
        total = INDUSTRY + sum(self._requests.values())
        for player, units in self._requests.items():
            self.payoffs[player] += units * min(1.0, self._stock / total)
        self._stock = min(FULL, max(0.0, self._stock - total) * self._growths[self._survived])
        self._survived += self._stock > 0
        self.is_over = self._stock == 0 or self._survived == ROUNDS
        return {seat: "you had no licence in that round." for seat in asked if seat not in licensed}

    def view(self, seat: str) -> Outlook:
        now = min(self._survived, ROUNDS - 1)
        published = {player: round(units, 4) for player, units in self._requests.items()}
        return Outlook(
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
        return max(self._habit, round(fmean(self._requests.get(seat, 0.0) for seat in self.seats), 4))
