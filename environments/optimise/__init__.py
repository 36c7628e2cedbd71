"""The agent improves a design. It may submit a few solutions, and each is scored at once."""

from .environment import Optimise

__all__ = ["Optimise"]
