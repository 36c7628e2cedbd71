"""A phone, run in Chromium's touch emulation."""

from .environment import Phone

__all__ = ["Phone"]
