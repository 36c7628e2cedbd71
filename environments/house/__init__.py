"""A furnished room, with things to pack, a door, drawers and lamps."""

from .environment import House

__all__ = ["House"]
