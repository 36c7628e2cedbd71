"""An online shop in Chromium."""

from .environment import Shop

__all__ = ["Shop"]
