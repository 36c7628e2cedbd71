"""Runs any registered gymnasium environment as a dualexam environment."""

from .environment import Gymnasium

__all__ = ["Gymnasium"]
