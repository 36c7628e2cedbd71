"""Planning: long household jobs in a home of five rooms, seen in first person."""

from .environment import Chores

__all__ = ["Chores"]
