"""Rooms with people and furniture, and work at a table, from which the camera turns away and to which it returns."""

from .environment import Lookaway

__all__ = ["Lookaway"]
