"""Twelve players choose among four channels that have room for three each."""

from .environment import Channels

__all__ = ["Channels"]
