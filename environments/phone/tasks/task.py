"""A task plants its story in a phone, and knows how the phone looks when it is done."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from ..content import content
from ..data import Data
from ..deal import Deal
from ..thumb import Moves, Thumb


class Task(ABC):
    name: ClassVar[str]
    """Its wording is under this key of `stories.yaml`."""

    def __init__(self, deal: Deal) -> None:
        self.briefing = self.plant(deal, content("tasks/stories")[self.name])

    @abstractmethod
    def plant(self, deal: Deal, story: Any) -> str:
        """Gives the briefing."""

    @abstractmethod
    def settle(self, data: Data) -> None:
        """Makes the wanted changes directly, to a copy."""

    @abstractmethod
    def study(self, thumb: Thumb) -> Moves:
        """Visits all that an agent has to read."""

    @abstractmethod
    def act(self, thumb: Thumb, is_hasty: bool) -> Moves: ...
