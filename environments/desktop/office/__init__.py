"""Office work with levels, on the desktop's programs."""

from .environment import Office

__all__ = ["Office"]
