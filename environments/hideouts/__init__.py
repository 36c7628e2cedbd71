"""Boxes, tins, drawers and cups on a table, in which things are hidden and shown again."""

from .environment import Hideouts

__all__ = ["Hideouts"]
