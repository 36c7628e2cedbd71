"""A design to improve, with a few submissions that are each scored at once."""

from .environment import Optimise

__all__ = ["Optimise"]
