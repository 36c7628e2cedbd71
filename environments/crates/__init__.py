"""A box-pushing puzzle."""

from .environment import Crates

__all__ = ["Crates"]
