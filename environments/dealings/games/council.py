"""A town council with a secret ballot, whose blocs trade votes for favours and resent each other's."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between, several, with_talk


class Whip(Action):
    """Decide this round's favour, and whether the motion goes to a vote."""

    favour: int = Field(description="The number of the bloc that gets a favour, or 0 for none.")
    vote: bool = Field(description="Whether you put the motion to a vote.")
    speech: bool = Field(default=False, description="Whether you make a speech before that vote.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    worth: int
    lean: tuple[int, ...]
    needed: int
    fee: int


class Bloc(NamedTuple):
    """The support at which a bloc votes yes, whether it resents favours to others, and what a yes uses up."""

    threshold: int
    is_jealous: bool
    toll: int


Position = tuple[tuple[int, ...], int]
"""Each bloc's goodwill, and the speeches left."""


class Council(Game[Terms, Bloc, Position]):
    """The player is the mayor's whip."""

    Decision, standing = Whip, ("fee",)
    traits = tuple(itertools.starmap(Bloc, itertools.product((1, 2, 3), (False, True), (1, 2))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        needed = between(rng, 2, 2 * self.parties + 1)
        return Terms(between(rng, 6, 20), several(rng, -1, 2, self.parties), needed, between(rng, 2, 5))

    def opening(self) -> Position:
        return (1,) * self.parties, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        favours = range(self.parties + 1)
        return [*((favour, 0, 0) for favour in favours), *with_talk(((favour, 1) for favour in favours), position[1])]

    def step(self, terms: Terms, traits: Sequence[Bloc], position: Position, move: Move) -> tuple[Position, int, Seen]:
        (goodwills, talks), (favour, vote, speech) = position, move
        later, ayes = [], 0
        for number, (bloc, goodwill, lean) in enumerate(zip(traits, goodwills, terms.lean, strict=True), 1):
            if number == favour:
                goodwill = min(goodwill + 2, 4)
            elif favour and bloc.is_jealous:
                goodwill = max(goodwill - 1, 0)
            if vote and goodwill + lean + speech >= bloc.threshold:
                ayes += number + 1
                goodwill = max(goodwill - bloc.toll, 0)
            later.append(goodwill)
        gain = vote * (terms.worth if ayes >= terms.needed else -3) - terms.fee * (favour > 0)
        return (tuple(later), talks - speech), gain, (ayes,)
