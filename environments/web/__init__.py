"""A small web for agents: three shops, a makers' site and a search page."""

from .environment import Web

__all__ = ["Web"]
