"""Minesweeper, played by clicks."""

from .environment import MinesweeperWindow

__all__ = ["MinesweeperWindow"]
