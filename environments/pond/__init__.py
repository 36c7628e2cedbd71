"""A garden pond, whose populations can be counted."""

from .environment import Pond

__all__ = ["Pond"]
