"""Parties with private values negotiate several issues at once."""

from .environment import Treaty

__all__ = ["Treaty"]
