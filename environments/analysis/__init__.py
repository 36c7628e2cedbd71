"""The agent is given a study's raw records and only its goal, and must notice what went wrong in the laboratory."""

from .environment import Analysis

__all__ = ["Analysis"]
