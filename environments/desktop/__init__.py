"""A Linux desktop with real programs."""

from .environment import Desktop

__all__ = ["Desktop"]
