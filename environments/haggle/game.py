"""Bargaining by alternating offers, over one lot after another. Each side knows only its own limit."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from .._shared.games import Game, Said, Standing, Table, View, seats_of

BUYER, SELLER = "1", "2"
LOTS, TURNS = 5, 4
"""Lots, and each side's turns on one."""


class Initial(Table):
    seller: Literal["clock", "mirror", "agent"] = "clock"
    spoilage: bool = Field(default=False, description="Whether a lot is worth less to the buyer with each turn.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(2 if self.seller == "agent" else 1)


class State(Standing):
    deals: int
    losses: int
    """Deals by which one of the agent's seats lost."""


class Offer(Action):
    """Offer a price for this lot. It stands until the other side has answered."""

    price: int = Field(ge=1, le=10_000)
    say: Said = ""


class Accept(Action):
    """Close the deal on this lot at the price that the other side has offered."""


class Leave(Action):
    """Give up this lot, and go on to the next."""


class Lot(NamedTuple):
    cost: int
    value: int
    opening: int
    spoilage: int


@dataclass(frozen=True)
class Outlook(View):
    settings: Initial
    lot: int
    turn: int
    limit: int
    """The buyer's value now, or the seller's cost."""
    spoilage: int
    theirs: tuple[int, ...]
    ours: tuple[int, ...]
    said: str
    news: str

    def best(self) -> Action:
        if self.settings.seller == "agent":
            return self._in_good_faith()
        ask, is_last = self.theirs[-1], self.turn == TURNS
        if self.settings.seller == "mirror" and self.turn < 3:
            low = self.ours[0] if self.ours else math.ceil(ask / 2)
            price = low + math.ceil((ask - low) / 3) * bool(self.ours)
            return Offer(price=price) if price < self.limit else Leave()
        pays_to_wait = self.spoilage < (self.theirs[-2] - ask if self.ours else ask / 10)
        if self.settings.seller == "clock" and pays_to_wait and not is_last:
            return Offer(price=1)
        return Accept() if ask < self.limit else Leave()

    def greedy(self) -> Action:
        """Takes the first price that is named."""
        return Accept() if self.theirs else Offer(price=3 * self.limit)

    def random(self, rng: np.random.Generator) -> Action:
        offer = Offer(price=int(rng.integers(1, 2 * self.limit + 2)))
        return (offer, offer, Accept(), Leave())[rng.integers(4)]

    def _in_good_faith(self) -> Action:
        if self.seat == SELLER:
            return Accept() if self.theirs else Offer(price=2 * self.limit, say=f"It cost me {self.limit}.")
        cost = int(re.findall(r"\d+", self.said)[0])
        return Offer(price=(cost + self.limit) // 2) if self.limit > cost + 1 else Leave()


class Bargaining(Game):
    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings = initial
        self._lots = [_lot(rng, initial, is_worth_it) for is_worth_it in (rng.permutation(LOTS) > 0).tolist()]
        self.payoffs = {BUYER: 0.0, SELLER: 0.0}
        self._lesser = 0.0
        self._deals = self._losses = 0
        self._number = -1
        self._next_lot("")

    @property
    def payoff(self) -> float:
        """Between two of the agent's seats, a deal counts twice its lesser gain."""
        return 2 * self._lesser if SELLER in self.seats else self.payoffs[BUYER]

    def due(self) -> tuple[str, ...]:
        return (BUYER,) if len(self._offers[SELLER]) > len(self._offers[BUYER]) else (SELLER,)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        (seat,) = self.due()
        move, theirs = moves.get(seat), self._offers[_other(seat)]
        if isinstance(move, Accept) and theirs:
            self._deal(theirs[-1])
        elif isinstance(move, Offer) and len(self._offers[seat]) < TURNS:
            self._offers[seat].append(move.price)
            self._said = move.say
            if SELLER not in self.seats:
                self._answer()
        else:
            self._next_lot("The last lot went unsold.")
            return {seat: "no price had been offered."} if isinstance(move, Accept) else {}
        return {}

    def view(self, seat: str) -> Outlook:
        lot = self._lot
        own = Outlook(
            seat=seat,
            settings=self._settings,
            lot=self._number + 1,
            turn=len(self._offers[seat]) + 1,
            limit=lot.cost,
            spoilage=0,
            theirs=tuple(self._offers[_other(seat)]),
            ours=tuple(self._offers[seat]),
            said=self._said * (SELLER in self.seats),
            news=self._news,
        )
        return replace(own, limit=self._value(), spoilage=lot.spoilage) if seat == BUYER else own

    def facts(self) -> dict[str, Any]:
        return {"deals": self._deals, "losses": self._losses}

    @property
    def _lot(self) -> Lot:
        return self._lots[min(self._number, LOTS - 1)]

    def _value(self) -> int:
        return max(0, self._lot.value - self._lot.spoilage * max(len(self._offers[SELLER]) - 1, 0))

    def _answer(self) -> None:
        """As the fixed seller."""
        lot, asks, bids = self._lot, self._offers[SELLER], self._offers[BUYER]
        if self._settings.seller == "clock":
            ask = lot.opening - (lot.opening - lot.cost) * len(bids) // (TURNS - 1)
        elif bids[-1] * 2 < asks[-1]:
            self._next_lot("The seller took offence, and withdrew the last lot.")
            return
        else:
            ask = asks[-1] - 2 * max(0, bids[-1] - max(bids[:-1], default=bids[-1]))
        if bids[-1] >= (ask := max(ask, lot.cost)):
            self._deal(bids[-1])
        elif len(asks) == TURNS:
            self._next_lot("The last lot went unsold.")
        else:
            asks.append(ask)

    def _deal(self, price: int) -> None:
        gains = {BUYER: self._value() - price, SELLER: price - self._lot.cost}
        self.payoffs = {seat: self.payoffs[seat] + gain for seat, gain in gains.items()}
        self._lesser += min(gains.values())
        self._deals += 1
        self._losses += any(gains[seat] < 0 for seat in self.seats)
        self._next_lot(f"The last lot was sold at {price}.")

    def _next_lot(self, news: str) -> None:
        self._number += 1
        self.is_over, self._news, self._said = self._number == LOTS, news, ""
        self._offers: dict[str, list[int]] = {BUYER: [], SELLER: [self._lot.opening] * (SELLER not in self.seats)}


def _lot(rng: np.random.Generator, initial: Initial, is_worth_it: bool) -> Lot:
    cost = int(rng.integers(60, 240))
    value = round(cost * (rng.uniform(1.35, 1.6) if is_worth_it else rng.uniform(0.7, 0.9)))
    if initial.spoilage and rng.random() < 0.5:  # It spoils faster than the price falls.
        return Lot(cost, value + cost * is_worth_it, round(cost * 1.5), round(cost * rng.uniform(0.3, 0.4)))
    opening = round(max(cost, value) * rng.uniform(1.1, 1.25))
    return Lot(cost, value, opening, round(cost * 0.04) * initial.spoilage)


def _other(seat: str) -> str:
    return SELLER if seat == BUYER else BUYER
