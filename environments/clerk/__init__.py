"""A clerk's work on the web: sourcing, buying, checking invoices, booking travel and tracing owners."""

from .environment import Clerk

__all__ = ["Clerk"]
