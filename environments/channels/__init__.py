"""Twelve players choose among four channels with room for three each."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Channels"]


class Channels(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Choose,), "talk": (game.ChooseAndSay,)}

    def deal(self, rng: np.random.Generator) -> game.Allocation:
        return game.Allocation(self.initial, rng, talk=self.action_set == "talk")
