"""Board games and puzzles whose difficulty has levels."""

from .environment import Parlour

__all__ = ["Parlour"]
