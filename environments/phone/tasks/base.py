"""The base class of phone tasks."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from ..content import content
from ..data import PhoneData
from ..generation import PhoneBuilder
from ..solver import Actions, PhoneSolver


class PhoneTask(ABC):
    """One task. It adds its story to a phone, and knows what the phone holds when the task is done."""

    name: ClassVar[str]
    """The task's name in specs, which is also the key of its wording in `stories.yaml`."""

    def __init__(self, builder: PhoneBuilder) -> None:
        self.briefing = self.set_up(builder, content("tasks/stories")[self.name])

    @abstractmethod
    def set_up(self, builder: PhoneBuilder, story: Any) -> str:
        """Add the task's people, messages and events to the phone, and return the briefing."""

    @abstractmethod
    def apply_solution(self, data: PhoneData) -> None:
        """Make the wanted changes directly, to a copy of the phone's data."""

    @abstractmethod
    def read_sources(self, solver: PhoneSolver) -> Actions:
        """Yield the actions that visit everything an agent has to read."""

    @abstractmethod
    def act(self, solver: PhoneSolver, is_hasty: bool) -> Actions:
        """Yield the actions that make the wanted changes. If `is_hasty`, fall for the task's main trap instead."""
