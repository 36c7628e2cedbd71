"""Players pay toward public goods, from which they all gain."""

from .environment import Fund

__all__ = ["Fund"]
