"""An applicant persuades committees by choosing which true evidence to disclose."""

import numpy as np

from .._shared.games import Society
from . import game

__all__ = ["Hearing"]


class Hearing(Society):
    Initial, State = game.Initial, game.State
    action_sets = {"default": (game.Disclose,)}

    def deal(self, rng: np.random.Generator) -> game.Persuasion:
        return game.Persuasion(self.initial, rng)
