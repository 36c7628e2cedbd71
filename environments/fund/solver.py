"""What one player of the public goods game knows, and how the plays act on it."""

from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import MAX_UNITS, PLAYERS, Give, GiveAndFine, GiveAndSay, Initial


@dataclass(frozen=True)
class FundView(SeatView):
    """What one seat knows in a round."""

    settings: Initial
    actions: str
    round: int
    need: int
    benefit: int
    costs: dict[str, int]
    given: dict[str, int]
    said: dict[str, str]
    earned: float

    def oracle_action(self) -> Action:
        left = self.settings.rounds - self.round
        if self.settings.good == "pot":
            shirkers = [int(player) for player, units in self.given.items() if player != self.seat and not units]
            return self._give(MAX_UNITS if left > 0 and not self.settings.riders else 0, fine=shirkers)
        costs = self.costs | {player: int(text) for player, text in self.said.items()}
        plan, need = {}, self.need
        for player in sorted(costs, key=lambda player: (costs[player], player)) if len(costs) == PLAYERS else ():
            plan[player] = min(MAX_UNITS, need)
            need -= plan[player]
        pays = sum(units * costs[player] for player, units in plan.items()) < PLAYERS * self.benefit
        return self._give(plan.get(self.seat, 0) if pays else 0, say=str(self.costs[self.seat]))

    def greedy_action(self) -> Action:
        """Give nothing and, where fines are allowed, fine everyone else."""
        return self._give(0, fine=list(range(2, PLAYERS + 1)))

    def random_action(self, rng: np.random.Generator) -> Action:
        return self._give(
            int(rng.integers(MAX_UNITS + 1)), fine=[n for n in range(2, PLAYERS + 1) if rng.random() < 0.5]
        )

    def _give(self, units: int, say: str = "", fine: list[int] | None = None) -> Action:
        if self.actions == "fines":
            return GiveAndFine(units=units, fine=tuple(fine or ()))
        return GiveAndSay(units=units, say=say) if self.actions == "talk" else Give(units=units)
