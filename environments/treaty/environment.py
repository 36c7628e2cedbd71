"""The negotiation game: parties settle five issues by a proposal that all of them must accept."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dualexam.core import Action

from .._shared.games import Game, GameEnvironment, seats_of
from .solver import TreatyView, joint_gain
from .types import ISSUES, PACKAGES, Accept, Initial, Interests, Pass, Propose, State, Terms

_MAX_AGREEABLE = 8
"""The most packages, of the 243, that may leave nobody worse off."""


class Negotiation(Game):
    """One negotiation."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings, self._turn = initial, 0
        self._interests = dict(zip(seats_of(initial.parties), _draw_interests(initial, rng), strict=True))
        self._proposal: Terms | None = None
        self._accepted: set[str] = set()
        self._said: dict[str, str] = {}
        self._refusals: list[tuple[Terms, dict[str, int]]] = []
        self.payoffs = dict.fromkeys(self._interests, 0.0)

    @property
    def payoff(self) -> float:
        return joint_gain([self.payoffs[seat] for seat in self.seats])

    def due(self) -> tuple[str, ...]:
        return (self.seats[self._turn % len(self.seats)],)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        (seat,) = self.due()
        move, self._turn = moves.get(seat), self._turn + 1
        if isinstance(move, Propose | Accept | Pass) and move.say:
            self._said[seat] = move.say[: self._settings.talk]
        if isinstance(move, Propose):
            self._proposal = terms = tuple(getattr(move, issue) for issue in ISSUES)
            shortfalls = {party: -its.gain(terms) for party, its in self._interests.items() if party not in self.seats}
            self._accepted = {seat, *(party for party, shortfall in shortfalls.items() if shortfall <= 0)}
            if shortfalls:
                self._refusals.append((terms, shortfalls))
        elif isinstance(move, Accept) and self._proposal:
            self._accepted.add(seat)
        if self._proposal and self._is_agreed():
            self.payoffs = {party: float(its.gain(self._proposal)) for party, its in self._interests.items()}
        self.is_over = self._is_agreed() or self._turn == self._settings.turns
        return {seat: "there was no proposal."} if isinstance(move, Accept) and not self._proposal else {}

    def view(self, seat: str) -> TreatyView:
        said = {party: text for party, text in self._said.items() if party != seat}
        standing = self._proposal, sorted(self._accepted)
        return TreatyView(
            seat, self._settings, self._turn + 1, self._interests[seat], *standing, said, [*self._refusals]
        )

    def facts(self) -> dict[str, Any]:
        return {"agreed": self._is_agreed(), "worse_off": [seat for seat in self.seats if self.payoffs[seat] < 0]}

    def _is_agreed(self) -> bool:
        return len(self._accepted) == len(self._interests)


def _draw_interests(initial: Initial, rng: np.random.Generator) -> list[Interests]:
    """Draw the parties' interests, so that few packages suit all and the first party's favourite is far from them."""
    while True:
        tables = [
            tuple(
                tuple(rng.permutation([0, int(most * rng.uniform(0.3, 0.7)), most]).tolist())
                for most in rng.permutation([8, 12, 20, 26, 34]).tolist()
            )
            for _ in range(initial.parties)
        ]
        totals = np.array([[Interests(points, 0).gain(terms) for terms in PACKAGES] for points in tables])
        fallbacks = totals[:, totals.min(0).argmax()] - rng.integers(5, 11, initial.parties)
        gains = totals - fallbacks[:, None]
        favourite = PACKAGES[totals[0].argmax()]
        agreeable = [PACKAGES[index] for index in np.flatnonzero(gains.min(0) >= 0)]
        if len(agreeable) <= _MAX_AGREEABLE and all(np.not_equal(terms, favourite).sum() > 1 for terms in agreeable):
            return [Interests(points, int(fallback)) for points, fallback in zip(tables, fallbacks, strict=True)]


class Treaty(GameEnvironment):
    """The negotiation game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Propose, Accept, Pass)}

    def new_game(self, rng: np.random.Generator) -> Negotiation:
        return Negotiation(self.initial, rng)
