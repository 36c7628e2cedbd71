"""Three jointed figures on four chairs, in a studio."""

from .environment import Studio

__all__ = ["Studio"]
