"""Minesweeper, for both tracks."""

from .environment import Minesweeper

__all__ = ["Minesweeper"]
