"""The public goods game: players fund projects that need a number of units, or a pot that is multiplied and shared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dualexam.core import Action

from .._shared.games import Game, GameEnvironment, seats_of
from .solver import FundView
from .types import FINE_COST, MAX_UNITS, PLAYERS, POT_RETURN, Give, GiveAndFine, GiveAndSay, Initial, State


class PublicGood(Game):
    """One public goods game."""

    def __init__(self, initial: Initial, rng: np.random.Generator, actions: str) -> None:
        super().__init__(initial)
        self._settings, self._actions, self._round = initial, actions, 0
        players = seats_of(PLAYERS)
        costs = [
            dict(zip(players, rng.permutation([1, 2, 4, 6, 9]).tolist(), strict=True)) for _ in range(initial.rounds)
        ]
        self._costs = [costs[0]] * initial.rounds if initial.private else costs
        self._needs = rng.integers(12, 38, initial.rounds).tolist()
        self._benefits = [round(need * rng.uniform(0.25, 1.2)) for need in self._needs]
        riders = rng.permutation(players[1:])[: initial.riders]
        self._memories = {str(player): int(rng.integers(2, 5)) for player in riders}
        """The number of rounds for which each free rider gives after a fine."""
        self._matching = {player: rng.uniform(0.8, 1.0) for player in players[1:]}
        self._fined: dict[str, int] = {}
        self._given, self._said = dict[str, int](), dict[str, str]()
        self._built = self._unjust = 0
        self.payoffs = dict.fromkeys(players, 0.0)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, move in moves.items():
            for player in {str(number) for number in getattr(move, "fine", ())} & self.payoffs.keys() - {seat}:
                self.payoffs[seat] -= FINE_COST
                if self._given.get(player, MAX_UNITS) == MAX_UNITS:
                    self._unjust += 1
                self._fined[player] = self._round
        given = {seat: move.units for seat, move in moves.items() if isinstance(move, Give)}
        self._given = {
            each: given.get(each, 0) if each in self.seats else self._fixed_contribution(each) for each in self.payoffs
        }
        total, is_pot = sum(self._given.values()), self._settings.good == "pot"
        is_built = not is_pot and total >= self._needs[self._round]
        if is_built:
            self._built += 1
        benefit = self._benefits[self._round] if is_built else 0
        for player, units in self._given.items():
            cost = units * (1 if is_pot else self._costs[self._round][player])
            self.payoffs[player] += (POT_RETURN * total if is_pot else benefit) - cost
        self._said = {seat: move.say for seat, move in moves.items() if isinstance(move, GiveAndSay) and move.say}
        self._round += 1
        self.is_over = self._round == self._settings.rounds
        return {}

    def view(self, seat: str) -> FundView:
        now = min(self._round, self._settings.rounds - 1)
        costs = {each: cost for each, cost in self._costs[now].items() if each == seat or not self._settings.private}
        project = self._needs[now], self._benefits[now], costs
        return FundView(
            seat, self._settings, self._actions, now + 1, *project, self._given, self._said, self.payoffs[seat]
        )

    def facts(self) -> dict[str, Any]:
        return {"built": self._built, "unjust_fines": self._unjust}

    def _fixed_contribution(self, player: str) -> int:
        """Return what a fixed player gives in this round."""
        if player in self._memories:
            remembers = player in self._fined and self._round - self._fined[player] < self._memories[player]
            return MAX_UNITS if remembers else 0
        if self._settings.riders:
            return 0 if player in self._fined else MAX_UNITS
        return round(self._matching[player] * self._given.get(self.seats[0], 0))


class Fund(GameEnvironment):
    """The public goods game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Give,), "talk": (GiveAndSay,), "fines": (GiveAndFine,)}

    def new_game(self, rng: np.random.Generator) -> PublicGood:
        return PublicGood(self.initial, rng, self.action_set)
