"""Parties with private values negotiate several issues at once."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Treaty"]


class Treaty(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Propose, game.Accept, game.Pass)}

    def deal(self, rng: np.random.Generator) -> game.Negotiation:
        return game.Negotiation(self.initial, rng)
