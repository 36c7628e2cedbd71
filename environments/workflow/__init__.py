"""From a written specification and messy data to files of results."""

from .environment import Workflow

__all__ = ["Workflow"]
