"""A worker's stand-ins for the driver's database and gates."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, cast

from ...core import CallError, Settings, TransientError, Usage
from ...models.gate import Gate, Ticket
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
    def admitted(self, guess: Usage, job: str | None) -> Iterator[Ticket]:
        with self._turn or nullcontext():
            ticket = self._line.call("enter", self._seat, guess, job)
            try:
                yield ticket
            finally:
                self._line.call("leave")

    def ordered(self, ticket: Ticket, job: str) -> None:
        self._ask("ordered", ticket, job)

    def pay(self, ticket: Ticket, usage: Usage | None, written: int) -> Usage | None:
        return cast(Usage | None, self._ask("pay", ticket, usage, written))

    def account(self, ticket: Ticket, error: CallError) -> CallError:
        return cast(CallError, self._ask("account", ticket, portable(error)))

    def back_off(self, error: TransientError, tries: int, began: float) -> None:
        self._ask("back_off", error, tries, began)

    def show_wait(self, error: TransientError | None) -> None:
        self._ask("show_wait", error and portable(error))

    def wait(self, seconds: float) -> None:
        self._ask("wait", seconds)
