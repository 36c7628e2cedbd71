"""A first-person building game of cubes."""

from .environment import Blocks

__all__ = ["Blocks"]
