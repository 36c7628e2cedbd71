"""An estate of three fields, whose tenants exhaust the soil when they are tempted or slighted."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import NEVER, Game, Move, Seen, between, several


class Let(Action):
    """Let two fields to two different tenants, and leave the third fallow."""

    field_1: int = Field(description="The tenant's number, or 0 for fallow.")
    field_2: int = Field(description="The tenant's number, or 0 for fallow.")
    field_3: int = Field(description="The tenant's number, or 0 for fallow.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    rate: tuple[int, ...]
    subsidy: int


class Tenant(NamedTuple):
    """The rate that tempts a tenant, whether it avenges a slight, and the soil for which it pays in full."""

    lure: int
    is_spiteful: bool
    standard: int


Position = tuple[tuple[int, ...], tuple[bool, ...]]
"""The soil of each field, and whether each tenant will avenge a slight."""


class Tenancies(Game[Terms, Tenant, Position]):
    """The player is a land agent."""

    Decision, standing = Let, ("subsidy",)
    traits = tuple(itertools.starmap(Tenant, itertools.product((6, 8, NEVER), (False, True), (3, 4))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(several(rng, 3, 9, 3), between(rng, 0, 3))

    def opening(self) -> Position:
        return (4, 3, 2), (False,) * self.parties

    def moves(self, position: Position) -> Sequence[Move]:
        return [move for move in itertools.permutations(range(self.parties + 1), 3) if 0 in move]

    def step(
        self, terms: Terms, traits: Sequence[Tenant], position: Position, move: Move
    ) -> tuple[Position, int, Seen]:
        soils, grudges = position
        best = max([soil for soil, number in zip(soils, move, strict=True) if number])
        gain, after, later = 0, [], [tenant.is_spiteful for tenant in traits]
        for soil, number, rate in zip(soils, move, terms.rate, strict=True):
            if not number:
                gain += terms.subsidy * soil
                after.append(min(soil + 2, 5))
                continue
            tenant = traits[number - 1]
            gain += rate * soil if soil >= tenant.standard else rate * soil // 2
            after.append(max(soil - (2 if grudges[number - 1] or rate >= tenant.lure else 0), 1))
            if soil == best:
                later[number - 1] = False
        return (tuple(after), tuple(later)), gain, (tuple(after),)

    def closing(self, position: Position) -> int:
        return 6 * sum(position[0])
