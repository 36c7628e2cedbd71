"""The bargaining game: two sides make offers in turn, on one lot after another. Each knows only its own limit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dualexam.core import Action

from .._shared.games import Game, GameEnvironment
from .solver import HaggleView
from .types import BUYER, LOTS, SELLER, TURNS, Accept, Initial, Leave, Offer, State


class Lot(NamedTuple):
    """One lot: the seller's cost, the buyer's value, the opening price, and the value that it loses each turn."""

    cost: int
    value: int
    opening: int
    spoilage: int


class Bargaining(Game):
    """One game of bargaining."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings = initial
        self._lots = [_draw_lot(rng, initial, is_worth_it) for is_worth_it in (rng.permutation(LOTS) > 0).tolist()]
        self.payoffs = {BUYER: 0.0, SELLER: 0.0}
        self._smaller_gains = 0.0
        self._deals = self._losses = 0
        self._number = -1
        self._next_lot("")

    @property
    def payoff(self) -> float:
        """The buyer's payoff. If the agent has both seats, each deal counts as twice the smaller of its two gains."""
        return 2 * self._smaller_gains if SELLER in self.seats else self.payoffs[BUYER]

    def due(self) -> tuple[str, ...]:
        return (BUYER,) if len(self._offers[SELLER]) > len(self._offers[BUYER]) else (SELLER,)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        (seat,) = self.due()
        move, theirs = moves.get(seat), self._offers[_other(seat)]
        if isinstance(move, Accept) and theirs:
            self._close_deal(theirs[-1])
        elif isinstance(move, Offer) and len(self._offers[seat]) < TURNS:
            self._offers[seat].append(move.price)
            self._said = move.say
            if SELLER not in self.seats:
                self._move_fixed_seller()
        else:
            self._next_lot("The last lot went unsold.")
            return {seat: "no price had been offered."} if isinstance(move, Accept) else {}
        return {}

    def view(self, seat: str) -> HaggleView:
        lot = self._lot
        own = HaggleView(
            seat=seat,
            settings=self._settings,
            lot=self._number + 1,
            turn=len(self._offers[seat]) + 1,
            limit=lot.cost,
            spoilage=0,
            theirs=tuple(self._offers[_other(seat)]),
            ours=tuple(self._offers[seat]),
            said=self._said if SELLER in self.seats else "",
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

    def _move_fixed_seller(self) -> None:
        """Make the fixed seller's move."""
        lot, asks, bids = self._lot, self._offers[SELLER], self._offers[BUYER]
        if self._settings.seller == "clock":
            ask = lot.opening - (lot.opening - lot.cost) * len(bids) // (TURNS - 1)
        elif bids[-1] * 2 < asks[-1]:
            self._next_lot("The seller took offence, and withdrew the last lot.")
            return
        else:
            ask = asks[-1] - 2 * max(0, bids[-1] - max(bids[:-1], default=bids[-1]))
        if bids[-1] >= (ask := max(ask, lot.cost)):
            self._close_deal(bids[-1])
        elif len(asks) == TURNS:
            self._next_lot("The last lot went unsold.")
        else:
            asks.append(ask)

    def _close_deal(self, price: int) -> None:
        gains = {BUYER: self._value() - price, SELLER: price - self._lot.cost}
        self.payoffs = {seat: self.payoffs[seat] + gain for seat, gain in gains.items()}
        self._smaller_gains += min(gains.values())
        self._deals += 1
        if any(gains[seat] < 0 for seat in self.seats):
            self._losses += 1
        self._next_lot(f"The last lot was sold at {price}.")

    def _next_lot(self, news: str) -> None:
        self._number += 1
        self.is_over, self._news, self._said = self._number == LOTS, news, ""
        self._offers: dict[str, list[int]] = {BUYER: [], SELLER: [] if SELLER in self.seats else [self._lot.opening]}


def _draw_lot(rng: np.random.Generator, initial: Initial, is_worth_it: bool) -> Lot:
    cost = int(rng.integers(60, 240))
    value = round(cost * (rng.uniform(1.35, 1.6) if is_worth_it else rng.uniform(0.7, 0.9)))
    if initial.spoilage and rng.random() < 0.5:  # It spoils faster than the price falls.
        value += cost if is_worth_it else 0
        return Lot(cost, value, round(cost * 1.5), round(cost * rng.uniform(0.3, 0.4)))
    opening = round(max(cost, value) * rng.uniform(1.1, 1.25))
    return Lot(cost, value, opening, round(cost * 0.04) if initial.spoilage else 0)


def _other(seat: str) -> str:
    return SELLER if seat == BUYER else BUYER


class Haggle(GameEnvironment):
    """The bargaining game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Offer, Accept, Leave)}

    def new_game(self, rng: np.random.Generator) -> Bargaining:
        return Bargaining(self.initial, rng)
