"""The agent searches for a design whose optimum is known, because the instance was built around it."""

from .environment import Planted

__all__ = ["Planted"]
