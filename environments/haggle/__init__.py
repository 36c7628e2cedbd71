"""A buyer and a seller bargain over the prices of several lots."""

from .environment import Haggle

__all__ = ["Haggle"]
