"""Navigation: a filmed tour of a generated home, and which bodies can get from one place in it to another."""

from .environment import Tour

__all__ = ["Tour"]
