"""Twelve operators and an industrial user draw on one stock that grows back."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Commons"]


class Commons(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Request,)}

    def deal(self, rng: np.random.Generator) -> game.Extraction:
        return game.Extraction(self.initial, rng)
