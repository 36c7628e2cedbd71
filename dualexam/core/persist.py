"""The type that an environment's state extends, to take part in the persistence suite."""

from .base import Frozen
from .reveal import Task

RETURNS = "turns back to exactly its first view"
"""The words with which a prompt says that the camera comes back."""


class Lasting(Frozen):
    """The base of `State` in this suite. Probes read a scene as `Zones`, and an event as the number `progress`."""

    task: Task
    progress: int = 0
    most: int | None = None
    """The progress at which an event is over."""
