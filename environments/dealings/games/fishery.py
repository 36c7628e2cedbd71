"""Three fishing grounds, shared with a factory trawler and with boats that defend their home grounds."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dualexam.core import Action

from ..game import Game, Move, Seen, between, several

_GROWTH = (1, 1, 2, 3, 3, 3, 2, 1, 0)
"""The growth of a ground, by its stock."""


class Fish(Action):
    """Decide where to fish in this round, and with how many nets."""

    ground: int = Field(description="1, 2 or 3, or 0 to stay in port.")
    nets: int = Field(description="1, 2 or 3, or 0 if you stay in port.")


@dataclass(frozen=True)
class Terms:
    """The figures of one round."""

    price: tuple[int, ...]
    trawl: int
    levy: int


class Boat(NamedTuple):
    """How a boat chooses its ground, and the nets that it tolerates on its home ground."""

    habit: str
    tolerance: int


Position = tuple[tuple[int, ...], int]
"""The stock of each ground, and the number of the boat that is offended, or 0."""


class Fishery(Game[Terms, Boat, Position]):
    """The player runs a cooperative's boat."""

    Decision, standing = Fish, ("levy",)
    traits = tuple(itertools.starmap(Boat, itertools.product(("home", "follower", "fullest", "dearest"), (1, 2))))

    def draw_terms(self, rng: np.random.Generator) -> Terms:
        return Terms(several(rng, 5, 14, 3), between(rng, 6, 7) - self.parties, between(rng, 1, 4))

    def opening(self) -> Position:
        return (8, 8, 8), 0

    def moves(self, position: Position) -> Sequence[Move]:
        return [(0, 0), *itertools.product((1, 2, 3), repeat=2)]

    def step(self, terms: Terms, traits: Sequence[Boat], position: Position, move: Move) -> tuple[Position, int, Seen]:
        stocks, (ground, nets) = list(position[0]), move
        for _ in range(terms.trawl):
            fullest = stocks.index(max(stocks))
            stocks[fullest] = max(stocks[fullest] - 1, 0)
        for home, boat in enumerate(traits):
            place, wanted = home, 1
            if ground and position[1] == home + 1:
                place, wanted = ground - 1, 3
            elif ground and boat.habit == "follower":
                place = ground - 1
            elif boat.habit in ("fullest", "dearest"):
                merits = stocks if boat.habit == "fullest" else terms.price
                place = merits.index(max(merits))
            stocks[place] = max(stocks[place] - wanted, 0)
        caught = min(nets, stocks[ground - 1])
        stocks[ground - 1] -= caught
        gain = caught * terms.price[ground - 1] - terms.levy * max(nets - 1, 0)
        offended = ground if 0 < ground <= self.parties and nets > traits[ground - 1].tolerance else 0
        after = tuple([stock + _GROWTH[stock] for stock in stocks])
        return (after, offended), gain, (caught, after)

    def closing(self, position: Position) -> int:
        return -8 * sum(max(5 - stock, 0) for stock in position[0])
