"""A reserve of four beaches, where gangs of egg thieves learn from the patrols and from what the warden announces."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between

_BEACHES = (1, 2, 3, 4)


class Patrol(Action):
    """Decide this round's patrol, and any announcement."""

    beach: int = Field(description="1, 2, 3 or 4.")
    announce: int = Field(default=0, description="The beach that you say you will patrol, or 0 to say nothing.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    nests: tuple[int, ...]
    reward: int


class Gang(NamedTuple):
    """The rounds for which a gang shuns a patrolled beach, the rank of the beach that it likes, and its trust."""

    memory: int
    rank: int
    believes: bool


Position = tuple[int, int, tuple[int, ...], int]
"""The last two patrols, each gang's mood (0 calm, 1 vengeful, 2 in custody), and the announcements left."""


class Patrols(Game[Terms, Gang, Position]):
    """The player is the warden of a turtle reserve."""

    Decision, standing = Patrol, ("reward",)
    traits = tuple(itertools.starmap(Gang, itertools.product((0, 1, 2), (0, 1), (False, True))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(tuple(2 + int(nests) for nests in rng.permutation(11)[:4]), between(rng, 0, 4))

    def opening(self) -> Position:
        return 0, 0, (0,) * self.parties, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return list(itertools.product(_BEACHES, (0, *_BEACHES) if position[3] else (0,)))

    def step(self, terms: Terms, traits: Sequence[Gang], position: Position, move: Move) -> tuple[Position, int, Seen]:
        (last, before, moods, talks), (patrol, announced) = position, move
        left, later, caught, ranked = list(terms.nests), [], [], _ranked(terms.nests)
        for number, (gang, mood) in enumerate(zip(traits, moods, strict=True), 1):
            if mood == 2:
                later.append(1)
                continue
            shunned = (announced * gang.believes, last, before)[: 1 + gang.memory]
            beaches = [beach for beach in ranked if beach not in shunned]
            target = beaches[min(gang.rank, len(beaches) - 1)]
            if target == patrol:
                caught.append(number)
            else:
                left[target - 1] = 0 if mood else left[target - 1] // 2
            later.append(2 if target == patrol else 0)
        gain = sum(left) + terms.reward * len(caught)
        return (patrol, last, tuple(later), talks - (announced > 0)), gain, (tuple(caught), tuple(left))


@lru_cache(maxsize=64)
def _ranked(nests: tuple[int, ...]) -> list[int]:
    """Return the beaches from the richest to the poorest."""
    return sorted(_BEACHES, key=lambda beach: -nests[beach - 1])
