"""Sequencing: the clips of two tasks in a 3D world, shuffled together."""

from .environment import Reel

__all__ = ["Reel"]
