"""Navigation: photos of a building whose rooms look alike, and the routes that bodies of four sizes can take in it."""

from .environment import Survey

__all__ = ["Survey"]
