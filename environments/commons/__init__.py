"""Twelve operators and an industrial user draw on one stock that grows back."""

from .environment import Commons

__all__ = ["Commons"]
