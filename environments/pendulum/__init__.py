"""A pendulum in a chamber whose gravity can be set."""

from .environment import Pendulum

__all__ = ["Pendulum"]
