"""One tool call from the middle of a repair. It is compared with the wanted one, and not run."""

from .environment import Checkpoint

__all__ = ["Checkpoint"]
