"""A worker's stand-ins for the driver's database and gates."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, cast

from ...core import CallError, Settings, TransientError, Usage
from ...models.gate import Gate
from ...models.threads import DaemonThreads
from .line import Line, portable


class FarQueries:
    def __init__(self, line: Line) -> None:
        self._line = line

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._line.call, "query", method)


class FarGate(Gate):
    """Makes its calls here, and leaves all counting and waiting to the driver's gate."""

    def __init__(self, settings: Settings, line: Line, seat: int, turn: "threading.Lock | None") -> None:
        self.settings, self._line, self._seat, self._turn = settings, line, seat, turn
        self._ask = partial(line.call, "gate", seat)
        self._threads = DaemonThreads()

    @contextmanager
    def admitted(self) -> Iterator[float]:
        with self._turn or nullcontext():
            began = self._line.call("enter", self._seat)
            try:
                yield began
            finally:
                self._line.call("leave")

    def pay(self, usage: Usage | None) -> Usage | None:
        return cast(Usage | None, self._ask("pay", usage))

    def account(self, error: CallError) -> CallError:
        return cast(CallError, self._ask("account", portable(error)))

    def back_off(self, error: TransientError, tries: int, began: float) -> None:
        self._ask("back_off", error, tries, began)

    def wait(self, seconds: float) -> None:
        self._ask("wait", seconds)

    def set_aside(self) -> None:
        self._ask("set_aside")
