"""A flapping-bird game, in turns."""

from .environment import Flapper

__all__ = ["Flapper"]
