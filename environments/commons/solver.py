"""What one player of the commons game knows, and how the plays act on it."""

import math
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import FULL, INDUSTRY, OPERATORS, ROUNDS, VIABLE, Initial, Request


@dataclass(frozen=True)
class CommonsView(SeatView):
    """What one seat knows in a round."""

    settings: Initial
    round: int
    stock: float
    growth: float
    licensed: tuple[str, ...]
    taken: float
    requests: dict[str, float]
    """Each player's request in the last round, if requests are published."""
    poachers_take: float

    def oracle_action(self) -> Action:
        """Keep the stock full until the last round, because a unit that is taken early costs two later."""
        left = (VIABLE if self.round == ROUNDS else FULL) / self.growth
        spare = self.stock - INDUSTRY - left - self.settings.poachers * self.poachers_take
        share = math.floor(max(spare, 0) / len(self.licensed) * 1e4) / 1e4
        return Request(units=share if self.seat in self.licensed else 0.0)

    def greedy_action(self) -> Action:
        """Request a fair share of what could be taken if there were no industrial user."""
        return Request(units=self.stock / 2 / OPERATORS if self.seat in self.licensed else 0.0)

    def random_action(self, rng: np.random.Generator) -> Action:
        return Request(units=round(rng.uniform(0, 10), 2))
