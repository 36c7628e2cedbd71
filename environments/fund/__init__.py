"""Players pay toward goods from which all gain."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Fund"]


class Fund(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Give,), "talk": (game.GiveAndSay,), "fines": (game.GiveAndFine,)}

    def deal(self, rng: np.random.Generator) -> game.PublicGood:
        return game.PublicGood(self.initial, rng, self.action_set)
