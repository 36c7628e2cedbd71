"""A work phone: covering shifts, planning a round of calls, restocking a store and allocating rooms."""

from .environment import WorkPhone

__all__ = ["WorkPhone"]
