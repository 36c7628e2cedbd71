"""Traffic, from above a junction or from a driver's seat."""

from .environment import Road

__all__ = ["Road"]
