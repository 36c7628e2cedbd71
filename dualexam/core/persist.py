"""The type that an environment's state extends, to take part in the persistence suite."""

from .base import Frozen
from .reveal import Task

RETURNS = "turns back to exactly its first view"


class Lasting(Frozen):
    """The base of `State`. Probes read a scene as `Zones`, and an event as the number `progress`."""

    task: Task
    progress: int = 0
    most: int | None = None
    """The progress at which an event is over."""
