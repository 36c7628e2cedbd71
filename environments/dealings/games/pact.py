"""A climate pact, whose members cut their emissions only while enough others do, and tire of it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import NEVER, Game, Move, Seen, between


class Pledge(Action):
    """Decide this round's cut, and any tariff."""

    cut: int = Field(description="0, 1 or 2.")
    tariff: int = Field(default=0, description="The number of the country that you threaten, or 0 for none.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    cost: int
    slump: int
    giant: int
    harm: int


class Country(NamedTuple):
    """The pull that makes a country cut, whether it defies a tariff, and how many rounds in a row it will cut."""

    threshold: int
    is_defiant: bool
    stamina: int


Position = tuple[int, tuple[int, ...], int]
"""The carbon, each country's rounds of cutting in a row (or -1 if it is sulking), and the tariffs left."""


class Pact(Game[Terms, Country, Position]):
    """The player sets one country's climate policy."""

    Decision, standing = Pledge, ("harm",)
    traits = tuple(itertools.starmap(Country, itertools.product((1, 2, 3), (False, True), (2, NEVER))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(between(rng, 1, 6), between(rng, 0, 2), between(rng, 6, 8), between(rng, 2, 4))

    def opening(self) -> Position:
        return 5, (0,) * self.parties, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return list(itertools.product(range(3), range(self.parties + 1 if position[2] else 1)))

    def step(
        self, terms: Terms, traits: Sequence[Country], position: Position, move: Move
    ) -> tuple[Position, int, Seen]:
        (carbon, streaks, talks), (cut, tariff) = position, move
        shared, later, cutters = cut - terms.slump + self.parties - streaks.count(0) - streaks.count(-1), [], 0
        for number, (country, streak) in enumerate(zip(traits, streaks, strict=True), 1):
            pull = shared - (streak > 0) + 2 * (number == tariff)
            if number == tariff and country.is_defiant:
                later.append(-1)
            elif 0 <= streak < country.stamina and pull >= country.threshold:
                later.append(1 if country.stamina == NEVER else streak + 1)
                cutters += 1
            else:
                later.append(0)
        carbon = min(max(carbon + terms.giant - 8 + self.parties - cutters + 1 - cut, 0), 14)
        gain = 30 - terms.cost * (0, 1, 3)[cut] - terms.harm * (carbon // 3)
        return (carbon, tuple(later), talks - (tariff > 0)), gain, (cutters, carbon)

    def closing(self, position: Position) -> int:
        return -4 * position[0]
