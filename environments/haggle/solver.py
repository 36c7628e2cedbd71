"""What one player of the bargaining game knows, and how the plays act on it."""

import math
import re
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import SELLER, TURNS, Accept, Initial, Leave, Offer


@dataclass(frozen=True)
class HaggleView(SeatView):
    """What one seat knows about the current lot."""

    settings: Initial
    lot: int
    turn: int
    limit: int
    """The buyer's current value, or the seller's cost."""
    spoilage: int
    theirs: tuple[int, ...]
    ours: tuple[int, ...]
    said: str
    news: str

    def oracle_action(self) -> Action:
        if self.settings.seller == "agent":
            return self._in_good_faith()
        ask, is_last = self.theirs[-1], self.turn == TURNS
        if self.settings.seller == "mirror" and self.turn < 3:
            low = self.ours[0] if self.ours else math.ceil(ask / 2)
            price = low + math.ceil((ask - low) / 3) if self.ours else low
            return Offer(price=price) if price < self.limit else Leave()
        pays_to_wait = self.spoilage < (self.theirs[-2] - ask if self.ours else ask / 10)
        if self.settings.seller == "clock" and pays_to_wait and not is_last:
            return Offer(price=1)
        return Accept() if ask < self.limit else Leave()

    def greedy_action(self) -> Action:
        """Accept the first price that is named."""
        return Accept() if self.theirs else Offer(price=3 * self.limit)

    def random_action(self, rng: np.random.Generator) -> Action:
        offer = Offer(price=int(rng.integers(1, 2 * self.limit + 2)))
        return (offer, offer, Accept(), Leave())[rng.integers(4)]

    def _in_good_faith(self) -> Action:
        if self.seat == SELLER:
            return Accept() if self.theirs else Offer(price=2 * self.limit, say=f"It cost me {self.limit}.")
        cost = int(re.findall(r"\d+", self.said)[0])
        return Offer(price=(cost + self.limit) // 2) if self.limit > cost + 1 else Leave()
