"""A factory's purchasing, from suppliers who overcharge a regular, neglect a stranger, or defect to a rival."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between, several, with_talk


class Order(Action):
    """Decide this round's order, and any call to the supplier's director."""

    supplier: int = Field(description="The supplier's number, or 0 to order nothing.")
    units: int = Field(description="3, 5 or 7, or 0 if you order nothing.")
    call: bool = Field(default=False, description="Whether you call that supplier's director.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    demand: int
    quote: tuple[int, ...]
    rival: int
    freight: int
    storage: int


class Supplier(NamedTuple):
    """The most that a supplier can ship, how it treats a customer, and whether it prefers the rival buyer."""

    capacity: int
    nature: str
    is_fickle: bool


Position = tuple[int, int, int, int]
"""The stock, the suppliers of the last two rounds, and the calls left."""


class Suppliers(Game[Terms, Supplier, Position]):
    """The player is a factory's buyer."""

    Decision, standing = Order, ("freight", "storage")
    traits = tuple(itertools.starmap(Supplier, itertools.product((4, 7), ("fair", "gouger", "sulker"), (False, True))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        quotes, rival = several(rng, 4, 9, self.parties), between(rng, 1, self.parties)
        return Terms(between(rng, 2, 6), quotes, rival, between(rng, 3, 9), between(rng, 1, 2))

    def opening(self) -> Position:
        return 2, 0, 0, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return [(0, 0, 0), *with_talk(itertools.product(range(1, self.parties + 1), (3, 5, 7)), position[3])]

    def step(
        self, terms: Terms, traits: Sequence[Supplier], position: Position, move: Move
    ) -> tuple[Position, int, Seen]:
        (stock, last, before, talks), (number, units, call) = position, move
        shipped = bill = 0
        if number:
            supplier, price = traits[number - 1], terms.quote[number - 1]
            shipped, is_regular = min(units, supplier.capacity), number in (last, before)
            if not call:
                price += 3 * (supplier.nature == "gouger" and is_regular)
                shipped -= 2 * (supplier.nature == "sulker" and not is_regular)
                shipped = 1 if supplier.is_fickle and terms.rival == number else shipped
            bill = terms.freight + shipped * price
        used = min(stock + shipped, terms.demand)
        stock = min(stock + shipped - used, 6)
        return (stock, number, last, talks - call), 14 * used - bill - terms.storage * stock, (shipped, bill, stock)
