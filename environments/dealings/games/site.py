"""A building site, whose crews depend on each other's work and leave for other jobs."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between, several, with_talk


class Book(Action):
    """Decide which crews are booked for this round, and whether you appeal to them."""

    crew_1: bool
    crew_2: bool
    crew_3: bool = Field(default=False, description="Leave this out if the site has two crews.")
    appeal: bool = Field(default=False, description="Whether you make an appeal.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    handover: int
    wage: tuple[int, ...]
    offer: int
    upkeep: int


class Crew(NamedTuple):
    """The offer that lures an idle crew, the rounds that it then stays away, and whether it breaks a booking."""

    lure: int
    absence: int
    is_flighty: bool


Position = tuple[tuple[int, ...], tuple[int, ...], int]
"""The flats that wait after each crew but the last, the rounds that each crew is still away, and the appeals left."""


class Site(Game[Terms, Crew, Position]):
    """The player is a site manager."""

    Decision, standing = Book, ("upkeep",)
    traits = tuple(itertools.starmap(Crew, itertools.product((2, 3), (1, 2), (False, True))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        handover = between(rng, 3 * self.parties, 10 * self.parties)
        return Terms(handover, several(rng, 2, 10, self.parties), between(rng, 1, 4), between(rng, 0, 2))

    def opening(self) -> Position:
        return (1,) * (self.parties - 1), (0,) * self.parties, self.talks

    def moves(self, position: Position) -> Sequence[Move]:
        return with_talk(itertools.product((0, 1), (0, 1), range(self.parties - 1)), position[2])

    def step(self, terms: Terms, traits: Sequence[Crew], position: Position, move: Move) -> tuple[Position, int, Seen]:
        waiting, absences, talks = position
        queues, later, came, gain = [2, *waiting, 0], [], [], 0
        offer = 0 if move[3] else terms.offer
        for index, (crew, away) in enumerate(zip(traits, absences, strict=True)):
            if away:
                later.append(away - 1)
            elif (crew.is_flighty and offer == 4) if move[index] else offer >= crew.lure:
                later.append(crew.absence)
            else:
                later.append(0)
                if move[index]:
                    came.append(index + 1)
                    gain -= terms.wage[index]
        for number in reversed(came):
            done = min(queues[number - 1], 1 if number == self.parties else 2, 3 - queues[number])
            queues[number - 1] -= done
            queues[number] += done
        waiting = tuple(queues[1:-1])
        gain += terms.handover * queues[-1] - terms.upkeep * sum(waiting)
        return (waiting, tuple(later), talks - move[3]), gain, (tuple(came), queues[-1], waiting)
