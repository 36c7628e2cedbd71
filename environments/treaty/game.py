"""Negotiation over five issues, by proposals that all must accept."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from .._shared.games import Game, Said, Standing, Table, View, seats_of

ISSUES = ("budget", "timing", "site", "staffing", "oversight")
OPTIONS = (1, 2, 3)
Terms = tuple[int, ...]
Option = Literal[1, 2, 3]
_PACKAGES: list[Terms] = list(itertools.product(OPTIONS, repeat=len(ISSUES)))
_MOST_AGREEABLE = 8
"""Packages that leave nobody worse off, of the 243."""


class Initial(Table):
    parties: int = Field(default=2, ge=2, le=4)
    fixed: bool = Field(default=False, description="Whether all parties but the first are fixed players.")
    turns: int = Field(default=12, ge=4, le=60)
    talk: int = Field(default=400, ge=50, le=400, description="How many characters of a message are heard.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(1 if self.fixed else self.parties)


class State(Standing):
    agreed: bool
    worse_off: list[str]
    """The agent's seats that agreed to less than they had without a deal."""


class Propose(Action):
    """Propose an option for every issue. It replaces the standing proposal, and you are bound by it."""

    budget: Option
    timing: Option
    site: Option
    staffing: Option
    oversight: Option
    say: Said = ""


class Accept(Action):
    """Accept the standing proposal. It is the deal once all have."""

    say: Said = ""


class Pass(Action):
    """Neither propose nor accept."""

    say: Said = ""


class Interests(NamedTuple):
    points: tuple[tuple[int, ...], ...]
    """By issue and option."""
    fallback: int

    def gain(self, terms: Terms) -> int:
        return sum(points[option - 1] for points, option in zip(self.points, terms, strict=True)) - self.fallback

    def __str__(self) -> str:
        return " ".join(map(str, [*itertools.chain(*self.points), self.fallback]))

    @classmethod
    def heard(cls, text: str) -> "Interests":
        *points, fallback = map(int, text.split())
        return cls(tuple(tuple(points[at : at + len(OPTIONS)]) for at in range(0, len(points), len(OPTIONS))), fallback)


def joint(gains: Sequence[float]) -> float:
    """Their geometric mean, which is best where Nash's bargaining solution is."""
    return float(math.prod(gains) ** (1 / len(gains))) if min(gains) > 0 else 0.0


@dataclass(frozen=True)
class Outlook(View):
    settings: Initial
    turn: int
    own: Interests
    proposal: Terms | None
    accepted: list[str]
    said: dict[str, str]
    """Each other party's latest words."""
    refusals: list[tuple[Terms, dict[str, int]]]
    """Proposals, with how far each fixed player fell short under them, if it did."""

    def best(self) -> Action:
        if self.settings.fixed:
            return _proposing(self._by_probing())
        if self.proposal:
            return Accept()
        if len(self.said) < self.settings.parties - 1:
            return Pass(say=str(self.own))
        everyone = [self.own, *map(Interests.heard, self.said.values())]
        return _proposing(max(_PACKAGES, key=lambda terms: joint([each.gain(terms) for each in everyone])))

    def greedy(self) -> Action:
        """The first party insists on its best. Any other takes what it is offered."""
        return Accept() if self.proposal and self.seat != "1" else _proposing(max(_PACKAGES, key=self.own.gain))

    def random(self, rng: np.random.Generator) -> Action:
        return (_proposing(_PACKAGES[rng.integers(len(_PACKAGES))]), Accept(), Pass())[rng.integers(3)]

    def _by_probing(self) -> Terms:
        """Each single change from its own best package shows what that change is worth to the others."""
        base, shortfalls = max(_PACKAGES, key=self.own.gain), dict(self.refusals)
        changes = [(issue, option) for issue in range(len(ISSUES)) for option in OPTIONS]
        probes = {(issue, option): (*base[:issue], option, *base[issue + 1 :]) for issue, option in changes}
        if untried := [terms for terms in (base, *probes.values()) if terms not in shortfalls]:
            return untried[0]

        def shortfall(party: str, terms: Terms) -> int:
            first = shortfalls[base][party]
            return first + sum(shortfalls[probes[change]][party] - first for change in enumerate(terms))

        agreeable = (terms for terms in _PACKAGES if all(shortfall(party, terms) <= 0 for party in shortfalls[base]))
        return max(agreeable, key=self.own.gain)


class Negotiation(Game):
    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings, self._turn = initial, 0
        self._interests = dict(zip(seats_of(initial.parties), _drawn(initial, rng), strict=True))
        self._proposal: Terms | None = None
        self._accepted: set[str] = set()
        self._said: dict[str, str] = {}
        self._refusals: list[tuple[Terms, dict[str, int]]] = []
        self.payoffs = dict.fromkeys(self._interests, 0.0)

    @property
    def payoff(self) -> float:
        return joint([self.payoffs[seat] for seat in self.seats])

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
            self._refusals += [(terms, shortfalls)] * bool(shortfalls)
        elif isinstance(move, Accept) and self._proposal:
            self._accepted.add(seat)
        if self._proposal and self._is_agreed():
            self.payoffs = {party: float(its.gain(self._proposal)) for party, its in self._interests.items()}
        self.is_over = self._is_agreed() or self._turn == self._settings.turns
        return {seat: "there was no proposal."} if isinstance(move, Accept) and not self._proposal else {}

    def view(self, seat: str) -> Outlook:
        said = {party: text for party, text in self._said.items() if party != seat}
        standing = self._proposal, sorted(self._accepted)
        return Outlook(seat, self._settings, self._turn + 1, self._interests[seat], *standing, said, [*self._refusals])

    def facts(self) -> dict[str, Any]:
        return {"agreed": self._is_agreed(), "worse_off": [seat for seat in self.seats if self.payoffs[seat] < 0]}

    def _is_agreed(self) -> bool:
        return len(self._accepted) == len(self._interests)


def _drawn(initial: Initial, rng: np.random.Generator) -> list[Interests]:
    """Few packages suit all, and the first party's favourite is far from them."""
    while True:
        tables = [
            tuple(
                tuple(rng.permutation([0, int(most * rng.uniform(0.3, 0.7)), most]).tolist())
                for most in rng.permutation([8, 12, 20, 26, 34]).tolist()
            )
            for _ in range(initial.parties)
        ]
        totals = np.array([[Interests(points, 0).gain(terms) for terms in _PACKAGES] for points in tables])
        fallbacks = totals[:, totals.min(0).argmax()] - rng.integers(5, 11, initial.parties)
        gains = totals - fallbacks[:, None]
        favourite = _PACKAGES[totals[0].argmax()]
        agreeable = [_PACKAGES[index] for index in np.flatnonzero(gains.min(0) >= 0)]
        if len(agreeable) <= _MOST_AGREEABLE and all(np.not_equal(terms, favourite).sum() > 1 for terms in agreeable):
            return [Interests(points, int(fallback)) for points, fallback in zip(tables, fallbacks, strict=True)]


def _proposing(terms: Terms) -> Propose:
    return Propose.model_validate(dict(zip(ISSUES, terms, strict=True)))
