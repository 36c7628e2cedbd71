"""An invasive weed along a river, whose landowners want grants, envy each other's, and may pocket them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between, several, with_talk


class Grant(Action):
    """Decide this round's offer, and any inspection."""

    owner: int = Field(description="The owner's number, or 0 to make no offer.")
    amount: int = Field(description="3 or 6, or 0 if you make no offer.")
    inspect: bool = Field(default=False, description="Whether you announce an inspection of that owner's work.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    damage: tuple[int, ...]
    flood: int
    spread: int


class Owner(NamedTuple):
    """The least grant that an owner takes, whether it wants as much as the last one paid, and whether it cheats."""

    price: int
    is_envious: bool
    cheats: bool


Position = tuple[tuple[int, ...], int, int]
"""The weed on each reach, the grant that was paid in the last round, and the inspections left."""


class Weeds(Game[Terms, Owner, Position]):
    """The player is a river trust's officer."""

    Decision, standing = Grant, ("spread",)
    traits = tuple(itertools.starmap(Owner, itertools.product((3, 6), (False, True), (False, True))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(several(rng, 0, 4, self.parties), between(rng, 1, self.parties), between(rng, 2, 4))

    def opening(self) -> Position:
        return (2,) * self.parties, 0, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return [(0, 0, 0), *with_talk(itertools.product(range(1, self.parties + 1), (3, 6)), position[2])]

    def step(self, terms: Terms, traits: Sequence[Owner], position: Position, move: Move) -> tuple[Position, int, Seen]:
        (before, last_paid, talks), (number, amount, inspection) = position, move
        weeds, paid = list(before), 0
        if number:
            owner = traits[number - 1]
            if amount >= owner.price and not (owner.is_envious and amount < last_paid):
                cleared = 1 if owner.cheats and not inspection else 3
                weeds[number - 1], paid = max(weeds[number - 1] - cleared, 0), amount
        for reach in range(self.parties - 1, 0, -1):
            weeds[reach] += weeds[reach - 1] >= terms.spread
        weeds[terms.flood - 1] += 2
        after = tuple([min(weed, 5) for weed in weeds])
        gain = 30 - paid - sum(map(int.__mul__, after, terms.damage))
        return (after, paid, talks - inspection), gain, (paid, after)

    def closing(self, position: Position) -> int:
        return -3 * sum(position[0])
