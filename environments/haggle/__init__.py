"""A buyer and a seller bargain over the prices of several lots."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Haggle"]


class Haggle(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Offer, game.Accept, game.Leave)}

    def deal(self, rng: np.random.Generator) -> game.Bargaining:
        return game.Bargaining(self.initial, rng)
