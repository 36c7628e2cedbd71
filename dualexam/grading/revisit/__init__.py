"""Reads and grades an episode of revisit."""

from .readers import read
from .scores import grade

__all__ = ["grade", "read"]
