"""What the games that need no browser share: flat, smooth drawing, and rules in a text file."""

from .briefing import rules_beside
from .canvas import Canvas, Figure, read_figures

__all__ = ["Canvas", "Figure", "read_figures", "rules_beside"]
