"""The base of the social environments.

Each seat sees only its own view of a game, and payoffs are compared with those of reference policies.
"""

from .environment import GameEnvironment
from .types import Game, GameInitial, GameState, SeatView, TalkText, seats_of

__all__ = ["Game", "GameEnvironment", "GameInitial", "GameState", "SeatView", "TalkText", "seats_of"]
