"""Manipulation: two jointed arms with parallel grippers at a bench, under contact physics."""

from .environment import Arms

__all__ = ["Arms"]
