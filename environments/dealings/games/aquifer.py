"""An aquifer whose recharge goes mostly to a bottling plant, and whose other users punish heavy pumping."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import NEVER, Game, Move, Seen, between, with_talk


class Pump(Action):
    """Decide this round's pumping."""

    units: int = Field(description="0, 2, 4, 6 or 8.")
    meeting: bool = Field(default=False, description="Whether you call a meeting.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    price: int
    rain: int
    share: int
    lift: int


class Farm(NamedTuple):
    """The pumping that a farm tolerates, the rounds for which it punishes more, and the price that tempts it."""

    tolerance: int
    grudge: int
    lure: int


Position = tuple[int, tuple[int, ...], int]
"""The water, the rounds for which each farm will still punish, and the meetings left."""


class Aquifer(Game[Terms, Farm, Position]):
    """The player pumps for an irrigation district."""

    Decision, standing = Pump, ("share", "lift")
    traits = tuple(itertools.starmap(Farm, itertools.product((2, 4, 6), (1, 2), (11, NEVER))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(between(rng, 6, 13), between(rng, 12, 32), 5 * between(rng, 14, 16), between(rng, 2, 4))

    def opening(self) -> Position:
        return 14, (0,) * self.parties, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return with_talk(((0,), (2,), (4,), (6,), (8,)), position[2])

    def step(self, terms: Terms, traits: Sequence[Farm], position: Position, move: Move) -> tuple[Position, int, Seen]:
        (water, grudges, talks), (asked, meeting) = position, move
        lift = 0 if water >= 12 else terms.lift if water >= 6 else 2 * terms.lift
        later = []
        for number, (farm, grudge) in enumerate(zip(traits, grudges, strict=True), 1):
            if grudge or terms.price >= farm.lure:
                water -= number
            later.append(0 if meeting else farm.grudge if asked > farm.tolerance else grudge and grudge - 1)
        water = max(water + terms.rain - terms.rain * terms.share // 100, 0)
        pumped = min(asked, water)
        water = min(water - pumped, 18)
        return (water, tuple(later), talks - meeting), pumped * (terms.price - lift), (pumped, water)

    def closing(self, position: Position) -> int:
        return -14 * max(10 - position[0], 0)
