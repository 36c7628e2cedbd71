"""What one player of the negotiation game knows, and how the plays act on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import ISSUES, OPTIONS, PACKAGES, Accept, Initial, Interests, Pass, Propose, Terms


def joint_gain(gains: Sequence[float]) -> float:
    """Return the geometric mean of the gains, or 0 unless all are positive. Nash's bargaining solution maximises it."""
    return float(math.prod(gains) ** (1 / len(gains))) if min(gains) > 0 else 0.0


@dataclass(frozen=True)
class TreatyView(SeatView):
    """What one party knows at a turn."""

    settings: Initial
    turn: int
    own: Interests
    proposal: Terms | None
    accepted: list[str]
    said: dict[str, str]
    """The latest message of each other party."""
    refusals: list[tuple[Terms, dict[str, int]]]
    """The proposals so far, each with every fixed player's shortfall. A positive shortfall means that it refused."""

    def oracle_action(self) -> Action:
        if self.settings.fixed:
            return _proposal_of(self._by_probing())
        if self.proposal:
            return Accept()
        if len(self.said) < self.settings.parties - 1:
            return Pass(say=str(self.own))
        everyone = [self.own, *map(Interests.parse, self.said.values())]
        return _proposal_of(max(PACKAGES, key=lambda terms: joint_gain([each.gain(terms) for each in everyone])))

    def greedy_action(self) -> Action:
        """Insist on the best package if this is the first party, and otherwise accept what is offered."""
        return Accept() if self.proposal and self.seat != "1" else _proposal_of(max(PACKAGES, key=self.own.gain))

    def random_action(self, rng: np.random.Generator) -> Action:
        return (_proposal_of(PACKAGES[rng.integers(len(PACKAGES))]), Accept(), Pass())[rng.integers(3)]

    def _by_probing(self) -> Terms:
        """Return the next package to propose to fixed players.

        Each single change from this party's best package reveals what that change is worth to the others.
        """
        base, shortfalls = max(PACKAGES, key=self.own.gain), dict(self.refusals)
        changes = [(issue, option) for issue in range(len(ISSUES)) for option in OPTIONS]
        probes = {(issue, option): (*base[:issue], option, *base[issue + 1 :]) for issue, option in changes}
        if untried := [terms for terms in (base, *probes.values()) if terms not in shortfalls]:
            return untried[0]

        def shortfall(party: str, terms: Terms) -> int:
            first = shortfalls[base][party]
            return first + sum(shortfalls[probes[change]][party] - first for change in enumerate(terms))

        agreeable = (terms for terms in PACKAGES if all(shortfall(party, terms) <= 0 for party in shortfalls[base]))
        return max(agreeable, key=self.own.gain)


def _proposal_of(terms: Terms) -> Propose:
    return Propose.model_validate(dict(zip(ISSUES, terms, strict=True)))
