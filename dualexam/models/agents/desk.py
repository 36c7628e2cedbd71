"""Where an episode, which asks for actions, meets an outside agent, which asks for observations."""

import threading
import time
from collections.abc import Callable

from ...core import Conversation, ToolCall

_GLANCE = 0.1


class Desk:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._turn: Conversation | None = None
        self._call: ToolCall | None = None
        self._is_closed = False

    def ask(self, conversation: Conversation, stays: Callable[[float], bool]) -> ToolCall | None:
        """The episode's side. None once the desk is closed, or `stays` is false of the seconds waited."""
        began = time.monotonic()
        with self._changed:
            self._turn = conversation
            self._changed.notify_all()
            while self._call is None and not self._is_closed and stays(time.monotonic() - began):
                self._changed.wait(_GLANCE)
            call, self._call, self._turn = self._call, None, None
            return call

    def look(self) -> Conversation | None:
        """The agent's side: waits for a turn. None if there will be no more."""
        with self._changed:
            self._changed.wait_for(lambda: self._turn or self._is_closed)
            return None if self._is_closed else self._turn

    def act(self, call: ToolCall, is_meant: Callable[[Conversation], bool] = lambda turn: True) -> Conversation | None:
        """Answers the turn if the call `is_meant` for it, and waits for the next."""
        with self._changed:
            if (turn := self.look()) and is_meant(turn):
                self._call, self._turn = call, None
                self._changed.notify_all()
            return self.look()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
