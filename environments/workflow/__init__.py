"""The agent turns a written specification and messy data into files of results."""

from .environment import Workflow

__all__ = ["Workflow"]
