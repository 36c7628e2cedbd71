"""Asks for one tool call in the middle of a repair. The call is compared with the wanted one, and is not run."""

from .environment import Checkpoint

__all__ = ["Checkpoint"]
