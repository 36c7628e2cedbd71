"""The building game for agents: a model to copy or mirror, in three dimensions."""

from .environment import BlocksSite

__all__ = ["BlocksSite"]
