"""Tasks in Harbor's format, played in real containers."""

from .environment import Harbor
from .task_format import HarborFormat

__all__ = ["Harbor", "HarborFormat"]
