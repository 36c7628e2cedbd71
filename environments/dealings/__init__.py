"""Seasons of dealings with scripted parties who have interests of their own."""

from .environment import Dealings

__all__ = ["Dealings"]
