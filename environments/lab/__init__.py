"""A chemistry bench: pouring, dilution and titration in graduated cylinders."""

from .environment import Lab

__all__ = ["Lab"]
