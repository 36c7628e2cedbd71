"""Drivers choose routes over roads that slow down as they fill."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Commute"]


class Commute(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Drive,)}

    def deal(self, rng: np.random.Generator) -> game.Congestion:
        return game.Congestion(self.initial, rng)
