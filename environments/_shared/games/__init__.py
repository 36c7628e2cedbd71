"""What the social environments share: seats that each see a view of their own, and payoffs set against references."""

from .game import Game, Said, Standing, Table, View, seats_of
from .society import Society

__all__ = ["Game", "Said", "Society", "Standing", "Table", "View", "seats_of"]
