"""What the games that need no browser share: flat, smooth drawing."""

from .canvas import Canvas, Figure, read_figures

__all__ = ["Canvas", "Figure", "read_figures"]
