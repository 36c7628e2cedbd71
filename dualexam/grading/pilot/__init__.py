"""Reads and grades an episode in which an agent played in a generator's world."""

from .scores import grade, read

__all__ = ["grade", "read"]
