"""Public goods: projects that need so many units, or a pot that is multiplied and shared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from dualexam.core import Action

from .._shared.games import Game, Said, Standing, Table, View, seats_of

PLAYERS, MOST, RETURN, FINE = 5, 10, 0.35, 1.0
"""Players; the most that one can give; what each gets of a unit in the pot; and what it costs to fine someone."""


class Initial(Table):
    good: Literal["projects", "pot"] = Field(default="projects", description="For a pot, four players are fixed.")
    private: bool = Field(default=False, description="Whether each seat knows only its own cost.")
    riders: int = Field(default=0, ge=0, le=4, description="Fixed players who give only after a fine.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(PLAYERS if self.good == "projects" else 1)

    @property
    def rounds(self) -> int:
        return 6 if self.good == "projects" else 16


class State(Standing):
    built: int
    unjust_fines: int
    """On players who had given all that they could."""


class Give(Action):
    """Give so many units this round."""

    units: int = Field(ge=0, le=MOST)


class GiveAndSay(Give):
    """Give so many units this round, and say something to all."""

    name = "give"

    say: Said = ""


class GiveAndFine(Give):
    """Give so many units this round, and fine some players for the round before."""

    name = "give"

    fine: tuple[int, ...] = Field(default=(), max_length=PLAYERS, description="Their numbers.")


@dataclass(frozen=True)
class Outlook(View):
    settings: Initial
    actions: str
    round: int
    need: int
    benefit: int
    costs: dict[str, int]
    given: dict[str, int]
    said: dict[str, str]
    earned: float

    def best(self) -> Action:
        left = self.settings.rounds - self.round
        if self.settings.good == "pot":
            shirkers = [int(player) for player, units in self.given.items() if player != self.seat and not units]
            return self._give(MOST * (left > 0 and not self.settings.riders), fine=shirkers)
        costs = self.costs | {player: int(text) for player, text in self.said.items()}
        plan, need = {}, self.need
        for player in sorted(costs, key=lambda player: (costs[player], player)) if len(costs) == PLAYERS else ():
            plan[player] = min(MOST, need)
            need -= plan[player]
        pays = sum(units * costs[player] for player, units in plan.items()) < PLAYERS * self.benefit
        return self._give(plan.get(self.seat, 0) * pays, say=str(self.costs[self.seat]))

    def greedy(self) -> Action:
        """Gives nothing, and where it can fines all."""
        return self._give(0, fine=list(range(2, PLAYERS + 1)))

    def random(self, rng: np.random.Generator) -> Action:
        return self._give(int(rng.integers(MOST + 1)), fine=[n for n in range(2, PLAYERS + 1) if rng.random() < 0.5])

    def _give(self, units: int, say: str = "", fine: list[int] | None = None) -> Action:
        if self.actions == "fines":
            return GiveAndFine(units=units, fine=tuple(fine or ()))
        return GiveAndSay(units=units, say=say) if self.actions == "talk" else Give(units=units)


class PublicGood(Game):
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
        """For how many rounds each rider gives after a fine."""
        self._matching = {player: rng.uniform(0.8, 1.0) for player in players[1:]}
        self._fined: dict[str, int] = {}
        self._given, self._said = dict[str, int](), dict[str, str]()
        self._built = self._unjust = 0
        self.payoffs = dict.fromkeys(players, 0.0)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, move in moves.items():
            for player in {str(number) for number in getattr(move, "fine", ())} & self.payoffs.keys() - {seat}:
                self.payoffs[seat] -= FINE
                self._unjust += self._given.get(player, MOST) == MOST
                self._fined[player] = self._round
        given = {seat: move.units for seat, move in moves.items() if isinstance(move, Give)}
        self._given = {each: given.get(each, 0) if each in self.seats else self._habit(each) for each in self.payoffs}
        total, is_pot = sum(self._given.values()), self._settings.good == "pot"
        is_built = not is_pot and total >= self._needs[self._round]
        self._built += is_built
        for player, units in self._given.items():
            cost = units * (1 if is_pot else self._costs[self._round][player])
            self.payoffs[player] += (RETURN * total if is_pot else self._benefits[self._round] * is_built) - cost
        self._said = {seat: move.say for seat, move in moves.items() if isinstance(move, GiveAndSay) and move.say}
        self._round += 1
        self.is_over = self._round == self._settings.rounds
        return {}

    def view(self, seat: str) -> Outlook:
        now = min(self._round, self._settings.rounds - 1)
        costs = {each: cost for each, cost in self._costs[now].items() if each == seat or not self._settings.private}
        project = self._needs[now], self._benefits[now], costs
        return Outlook(
            seat, self._settings, self._actions, now + 1, *project, self._given, self._said, self.payoffs[seat]
        )

    def facts(self) -> dict[str, Any]:
        return {"built": self._built, "unjust_fines": self._unjust}

    def _habit(self, player: str) -> int:
        if player in self._memories:
            return MOST * (player in self._fined and self._round - self._fined[player] < self._memories[player])
        if self._settings.riders:
            return MOST * (player not in self._fined)
        return round(self._matching[player] * self._given.get(self.seats[0], 0))
