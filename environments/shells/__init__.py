"""Sequencing with hidden state: the clips of two shell games, shuffled together."""

from .environment import Shells

__all__ = ["Shells"]
